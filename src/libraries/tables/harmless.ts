import { HARMLESS, type Library } from '../library.js';

/** Libraries that only compute, format or log. */
export const HARMLESS_LIBRARIES: readonly Library[] = [
  {
    packages: `assert buffer crypto events path perf_hooks process querystring stream string_decoder timers url util zlib
               zod zod-to-json-schema valibot yup joi ajv uuid nanoid ulid @paralleldrive/cuid2 lodash lodash-es ramda remeda
               date-fns date-fns-tz dayjs luxon moment moment-timezone ms chrono-node cron-parser decimal.js big.js mathjs
               pino winston debug consola loglevel chalk picocolors kleur ora @opentelemetry/* @sentry/* dotenv
               cheerio jsdom linkedom turndown marked markdown-it html-to-text sanitize-html @mozilla/readability mailparser
               yaml js-yaml papaparse csv-parse xml2js fast-xml-parser diff minimatch picomatch semver mime mime-types slugify
               dedent fuse.js js-tiktoken bcrypt bcryptjs jsonwebtoken jose @faker-js/faker @langchain/core/messages
               @langchain/core/documents @langchain/textsplitters google-auth-library
               electron-log @logtape/* bunyan log4js tslog signale next-axiom @axiomhq/* serialize-error
               prom-client hot-shots node-statsd dd-trace newrelic @vercel/otel @vercel/analytics @langfuse/tracing @langfuse/otel
               he cronstrue validator qs pluralize superjson json5 jsonrepair ignore strip-ansi escape-html email-reply-parser`,
    rest: 'harmless',
  },
  {
    packages: `abc ast base64 binascii bisect calendar collections contextlib copy csv dataclasses datetime decimal difflib email
               enum fnmatch fractions functools hashlib heapq hmac html inspect io ipaddress itertools json logging math
               mimetypes operator platform pprint random re secrets shlex statistics string struct textwrap time tomllib
               traceback typing typing_extensions unicodedata warnings xml zoneinfo
               pydantic pydantic_settings attrs jsonschema dateutil pytz tzlocal arrow pendulum numpy scipy sympy
               loguru structlog logfire opentelemetry sentry_sdk colorama termcolor tqdm tabulate jinja2
               bs4 lxml html2text markdown markdownify readabilipy tiktoken rapidfuzz thefuzz faker more_itertools
               langchain_core.messages langchain_core.documents langchain_text_splitters
               google.auth google.oauth2 google_auth_oauthlib
               posixpath ntpath uuid jwt cryptography bcrypt orjson humanize croniter
               prometheus_client statsd ddtrace newrelic tenacity backoff`,
    rest: 'harmless',
  },
  {
    packages: 'posthog posthog-node mixpanel @segment/* @amplitude/* langfuse',
    calls: [
      [
        'capture* track identify flush shutdown trace span generation event score end update_current_* start_*span get_client',
        HARMLESS,
      ],
    ],
  },
  // Broadcasts to a user interface.
  { packages: 'socket.io socketio flask_socketio', calls: [['emit to in of', HARMLESS]] },
  { packages: 'chatkit', calls: [['stream stream_widget *Event', HARMLESS]] },
  {
    packages: 'streamlit',
    calls: [
      [
        'write markdown text caption info success warning error toast status spinner progress json',
        HARMLESS,
      ],
    ],
  },
  // Who is signed in.
  {
    packages: `next-auth @auth/* @clerk/* @auth0/* @workos-inc/authkit-nextjs @kinde-oss/* iron-session next/headers
               flask_jwt_extended`,
    calls: [
      [
        `next-auth auth getAuth currentUser getSession getServerSession getToken getIronSession getKindeServerSession
         getKindeServerSession.getUser withAuth get_jwt* headers cookies headers.get headers.has cookies.get* cookies.has`,
        HARMLESS,
      ],
    ],
  },
];
