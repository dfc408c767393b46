import type { Label } from '../../../model/effect.js';
import type { CatalogueEntry } from '../../../model/tool.js';
import { setOf, tableOf } from '../../steps/vocabulary.js';

/** The resource that an app node works on when the export names none. */
export const DEFAULT_RESOURCES = tableOf([
  [
    'message',
    `ciscoWebex gmail googleChat gotify mandrill matrix mattermost microsoftOutlook pushover
    slack telegram twake whatsApp zulip`,
  ],
  ['channel', 'discord microsoftTeams youTube'],
  ['post', 'discourse ghost linkedIn medium reddit wordpress'],
  ['tweet', 'twitter'],
  ['event', 'googleCalendar'],
  ['issue', 'github gitlab jira linear'],
  ['ticket', 'freshdesk zendesk'],
  ['payout', 'payPal'],
  ['order', 'shopify'],
  ['product', 'wooCommerce'],
  ['command', 'ssh'],
  ['job', 'jenkins rundeck'],
]);

/** The operation when the export names none: by `app.resource`, or else by app. */
export const DEFAULT_OPERATIONS = tableOf([
  [
    'send',
    `awsSes awsSns awsSqs amqp discord discord.message emailSend gmail kafka line mailgun mailjet
    mandrill mattermost messageBird microsoftOutlook mocean mqtt msg91 plivo pushbullet pushcut pushover
    rabbitmq rocketchat sendGrid.mail sendInBlue signl4 slack sms77 telegram twake twilio vonage whatsApp
    zulip`,
  ],
  [
    'create',
    `actionNetwork activeCampaign affinity airtop apiTemplateIo asana bambooHr bannerbear bitly
    box.folder chargebee.customer ciscoWebex clickUp clockify coda confluence copper discord.channel
    discourse drift dropbox.folder erpNext freshdesk freshservice freshworksCrm github gitlab
    gmail.draft googleBusinessProfile googleCalendar googleChat googleContacts googleDocs
    googleDrive.folder googleFirebaseRealtimeDatabase googleSheets.spreadsheet googleSlides googleTasks
    gotify grafana gSuiteAdmin haloPSA helpScout highLevel intercom invoiceNinja jira keap lemlist.lead
    linear linkedIn magento2 mailchimp mailerLite matrix mautic medium microsoftDynamicsCrm
    microsoftOutlook.draft microsoftOutlook.folder microsoftTeams mondayCom monicaCrm notion odoo
    pagerDuty payPal pipedrive postBin postHog quickbase reddit salesforce salesmate seaTable segment
    sendGrid sendInBlue.contact shopify slack.channel strava stripe.coupon stripe.token supabase taiga
    theHive theHiveProject todoist trello twist twitter wekan wooCommerce wordpress xero zammad zendesk
    zohoCrm zoom`,
  ],
  [
    'insert',
    `crateDb dataTable microsoftExcel.table microsoftSql mySql oracleDatabase postgres questDb
    snowflake stackby timescaleDb`,
  ],
  ['upsert', 'autopilot awsDynamoDb customerIo hubspot iterable philipsHue'],
  ['add', 'convertKit hubspot.deal hubspot.engagement hubspot.ticket sendy slack.reaction spotify'],
  [
    'upload',
    `box dropbox googleDrive microsoftOneDrive nextCloud slack.file whatsApp.media
    writeBinaryFile`,
  ],
  [
    'get',
    `adalo agileCrm airtable awsCognito awsComprehend awsIam awsRekognition awsS3 awsTextract
    azureCosmosDb azureStorage baserow Brandfetch bubble chargebee circleCi clearbit coinGecko contentful
    deepL dhl discord.member dropcontact elasticsearch facebookGraphApi ftp getResponse ghost git
    github.organization github.repository github.user gitlab.repository gmail.label gmail.thread gong
    googleAds googleAnalytics googleBooks googleCalendar.calendar googleCloudNaturalLanguage
    googleCloudStorage googleDrive.fileFolder googleFirebaseCloudFirestore googlePerspective googleSheets
    googleTranslate graphql grist hackerNews harvest homeAssistant hunter jinaAi ldap lemlist mailcheck
    marketstack metabase microsoftDataverse microsoftEntra microsoftExcel microsoftOneDrive.folder
    microsoftOutlook.calendar microsoftOutlook.contact microsoftOutlook.event
    microsoftOutlook.folderMessage microsoftSharePoint microsoftToDo mindee mistralAi mongoDb n8n
    n8nTrainingCustomerDatastore nasa netlify nocoDb notion.database notion.user okta openThesaurus
    openWeatherMap oura peekalink perplexity quickbooks raindrop readBinaryFile readBinaryFiles
    readWriteFile reddit.subreddit redis rssFeedRead s3 salesforce.search sentryIo serviceNow slack.user
    spotify.album spotify.artist spotify.library spotify.track storyblok strapi stripe telegram.callback
    telegram.chat telegram.file twitter.user uplead uproc uptimeRobot urlScanIo webflow wise youTube`,
  ],
  ['executeQuery', 'databricks googleBigQuery'],
  ['execute', 'awsLambda executeCommand jenkins rundeck ssh'],
]);

/** Operations whose verb misleads: by `app.resource.operation`, or else by `app.operation`. */
export const EFFECTS = tableOf<CatalogueEntry['effect']>([
  ['read', 'telegram.sendChatAction telegram.answerQuery airtop.terminate'],
  ['write', 'redis.delete redis.publish whatsApp.mediaDelete'],
  [
    'send',
    `ciscoWebex.message.create discord.sendLegacy discourse.post.create googleChat.message.create
    googleDrive.share gotify.message.create linkedIn.post.create matrix.message.create
    microsoftTeams.channelMessage.create microsoftTeams.chatMessage.create plivo.make pushover.push
    reddit.post.create reddit.postComment.create twilio.make twitter.directMessage.create
    twitter.tweet.create youTube.video.upload`,
  ],
  [
    'money',
    `payPal.payout.create quickbooks.payment.create stripe.charge.create wise.transfer.create
    wise.transfer.execute`,
  ],
  ['destructive', 'chargebee.subscription.cancel magento2.order.cancel'],
  [
    'exec',
    `awsLambda.execute awsLambda.invoke executeCommand.execute github.dispatch jenkins.execute
    jenkins.trigger jenkins.triggerParams rundeck.execute ssh.execute`,
  ],
]);

/** What these send is there for anyone to read. By `app.resource`. */
export const PUBLIC = setOf(`
  discourse.post linkedIn.post reddit.post reddit.postComment twitter.tweet youTube.video`);

/** The labels of what an app reads: by `app.resource`, or else by app. */
export const LABELS = tableOf<readonly Label[]>([
  [
    ['untrusted', 'private'],
    `freshdesk.ticket gmail.message gmail.thread helpScout
    microsoftOutlook.folderMessage microsoftOutlook.message zendesk.ticket`,
  ],
  [
    ['untrusted'],
    `airtop discord.message discourse disqus github.issue gitlab.issue
    googleBusinessProfile.review hackerNews jinaAi perplexity reddit rssFeedRead twitter`,
  ],
  [
    ['private'],
    `activeCampaign airtable awsDynamoDb awsS3 bambooHr baserow box dataTable dropbox erpNext
    googleBigQuery googleCalendar.event googleContacts googleDocs googleDrive
    googleFirebaseCloudFirestore googleSheets highLevel hubspot microsoftDynamicsCrm microsoftExcel
    microsoftOneDrive microsoftOutlook.contact microsoftOutlook.event microsoftSharePoint microsoftSql
    mongoDb mySql nextCloud nocoDb notion odoo oracleDatabase pipedrive postgres quickbooks s3 salesforce
    shopify.order snowflake stripe supabase wooCommerce.customer wooCommerce.order xero zohoCrm`,
  ],
]);
