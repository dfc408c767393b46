import type { Label } from '../../../model/effect.js';
import type { CatalogueEntry } from '../../../model/tool.js';
import { wordSet, wordTable } from '../../../util/vocabulary.js';

/** The resource that an app node works on when the export names none. */
export const DEFAULT_RESOURCES = wordTable([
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
export const DEFAULT_OPERATIONS = wordTable([
  [
    'send',
    `amqp awsSes awsSns awsSqs discord discord.message emailSend gmail kafka line mailgun mailjet
     mandrill mattermost messageBird microsoftOutlook mocean mqtt msg91 plivo pushbullet pushcut
     pushover rabbitmq rocketchat sendGrid.mail sendInBlue signl4 slack sms77 telegram twake
     twilio vonage whatsApp zulip`,
  ],
  [
    'create',
    `actionNetwork activeCampaign affinity airtop apiTemplateIo asana awsElb awsTranscribe
     bambooHr bannerbear beeminder bitly box.folder chargebee.customer ciscoWebex clickUp
     clockify coda confluence copper discord.channel discourse drift dropbox.folder egoi
     elasticSecurity erpNext flow freshdesk freshservice freshworksCrm github gitlab gmail.draft
     googleBusinessProfile googleCalendar googleChat googleContacts googleDocs googleDrive.folder
     googleFirebaseRealtimeDatabase googleSheets.spreadsheet googleSlides googleTasks gotify
     grafana gSuiteAdmin haloPSA helpScout highLevel humanticAi intercom invoiceNinja jira keap
     lemlist.lead linear linkedIn loneScale magento2 mailchimp mailerLite matrix mautic medium
     microsoftDynamicsCrm microsoftOutlook.draft microsoftOutlook.folder microsoftTeams misp
     mondayCom monicaCrm notion odoo paddle pagerDuty payPal pipedrive postBin postHog quickbase
     reddit salesforce salesmate seaTable segment sendGrid sendInBlue.contact shopify
     slack.channel splunk strava stripe.coupon stripe.token supabase taiga tapfiliate theHive
     theHiveProject todoist trello twist twitter venafiTlsProtectCloud venafiTlsProtectDatacenter
     vero wekan wooCommerce wordpress xero yourls zammad zendesk zohoCrm zoom`,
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
    `box citrixAdc cloudflare dropbox googleDrive microsoftOneDrive nextCloud slack.file
     whatsApp.media writeBinaryFile`,
  ],
  [
    'get',
    `adalo agileCrm airtable awsCognito awsComprehend awsIam awsRekognition awsS3 awsTextract
     azureCosmosDb azureStorage baserow bitwarden Brandfetch bubble chargebee circleCi clearbit
     cockpit coinGecko contentful currents deepL demio dhl discord.member disqus dropcontact
     elasticsearch emelia facebookGraphApi filemaker ftp getResponse ghost git
     github.organization github.repository github.user gitlab.repository gmail.label gmail.thread
     gong googleAds googleAnalytics googleBooks googleCalendar.calendar
     googleCloudNaturalLanguage googleCloudStorage googleDrive.fileFolder
     googleFirebaseCloudFirestore googlePerspective googleSheets googleTranslate goToWebinar
     graphql grist hackerNews harvest homeAssistant hunter jinaAi koBoToolbox ldap lemlist
     lingvaNex mailcheck marketstack metabase microsoftDataverse microsoftEntra microsoftExcel
     microsoftExcelSharePoint microsoftGraphSecurity microsoftOneDrive.folder
     microsoftOutlook.calendar microsoftOutlook.contact microsoftOutlook.event
     microsoftOutlook.folderMessage microsoftSharePoint microsoftToDo mindee mistralAi mongoDb
     n8n n8nTrainingCustomerDatastore nasa netlify nocoDb notion.database notion.user npm okta
     oneSimpleApi onfleet openThesaurus openWeatherMap orbit oura peekalink perplexity profitWell
     quickbooks raindrop readBinaryFile readBinaryFiles readWriteFile reddit.subreddit redis
     rssFeedRead s3 salesforce.search securityScorecard sentryIo serviceNow slack.user
     spotify.album spotify.artist spotify.library spotify.track storyblok strapi stripe syncroMsp
     telegram.callback telegram.chat telegram.file twitter.user unleashedSoftware uplead uproc
     uptimeRobot urlScanIo webflow wise youTube`,
  ],
  ['executeQuery', 'databricks googleBigQuery'],
  ['execute', 'awsLambda executeCommand jenkins rundeck ssh'],
]);

/** Operations whose verb misleads: by `app.resource.operation`, or else by `app.operation`. */
export const EFFECTS = wordTable<CatalogueEntry['effect']>([
  ['read', 'telegram.sendChatAction telegram.answerQuery airtop.terminate'],
  ['write', 'redis.delete redis.publish whatsApp.mediaDelete'],
  [
    'send',
    `box.share ciscoWebex.message.create discord.sendLegacy discourse.post.create
     googleChat.message.create googleDrive.share gotify.message.create invoiceNinja.email
     linkedIn.post.create matrix.message.create microsoftOneDrive.share
     microsoftTeams.channelMessage.create microsoftTeams.chatMessage.create nextCloud.share
     plivo.make pushover.push reddit.post.create reddit.postComment.create twilio.make
     twitter.directMessage.create twitter.tweet.create youTube.video.upload`,
  ],
  [
    'money',
    `payPal.payout.create quickbooks.payment.create stripe.charge.create wise.transfer.create
     wise.transfer.execute`,
  ],
  ['destructive', 'chargebee.subscription.cancel magento2.order.cancel'],
  [
    'exec',
    `awsLambda.execute awsLambda.invoke circleCi.trigger databricks.run executeCommand.execute
     github.dispatch github.dispatchAndWait jenkins.execute jenkins.trigger jenkins.triggerParams
     phantombuster.launch rundeck.execute salesforce.invoke ssh.execute travisCi.trigger`,
  ],
]);

/** What these send is there for anyone to read. By `app.resource`. */
export const PUBLIC = wordSet(`
  discourse.post linkedIn.post reddit.post reddit.postComment twitter.tweet youTube.video`);

/** The labels of what an app reads: by `app.resource`, or else by app. */
export const LABELS = wordTable<readonly Label[]>([
  [
    ['untrusted', 'private'],
    `freshdesk.ticket gmail.message gmail.thread helpScout microsoftOutlook.folderMessage
     microsoftOutlook.message zendesk.ticket`,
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
     googleFirebaseCloudFirestore googleSheets highLevel hubspot microsoftDynamicsCrm
     microsoftExcel microsoftOneDrive microsoftOutlook.contact microsoftOutlook.event
     microsoftSharePoint microsoftSql mongoDb mySql nextCloud nocoDb notion odoo oracleDatabase
     pipedrive postgres quickbooks s3 salesforce shopify.order snowflake stripe supabase
     wooCommerce.customer wooCommerce.order xero zohoCrm`,
  ],
]);
