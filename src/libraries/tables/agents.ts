import { fieldOf } from '../../code/read.js';
import type { CallValue } from '../../code/value.js';
import { argumentsOf, addressOf } from '../arguments.js';
import {
  ASKS,
  DESTROY,
  EXEC,
  HARMLESS,
  READ,
  READ_UNTRUSTED,
  WRITE,
  type Library,
  type Meaning,
} from '../library.js';

/** A model call does nothing by itself, unless it is given tools. */
function callsModel(call: CallValue): Meaning | undefined {
  const hasTools = [call.keywords, ...argumentsOf(call)].some((value) => fieldOf(value, 'tools'));
  return hasTools ? undefined : HARMLESS;
}

function visitsPage(call: CallValue): Meaning {
  return { ...READ_UNTRUSTED, ...addressOf(call, 0) };
}

/** What agents are commonly built with: search, browsers, sandboxes and models. */
export const AGENT_SERVICES: readonly Library[] = [
  {
    packages: `@tavily/core tavily @langchain/tavily langchain_tavily exa-js exa_py @mendable/firecrawl-js firecrawl serpapi
               duck-duck-scrape duckduckgo_search ddgs googlesearch wikipedia arxiv feedparser rss-parser newspaper trafilatura
               crawl4ai apify-client apify_client youtube-transcript youtube_transcript_api
               langchain_community.document_loaders @langchain/community/document_loaders`,
    calls: [
      ['scrape* crawl* fetch_url parseURL arun', visitsPage],
      [
        '*search* find* extract* get* fetch* *load *invoke run text news answer map* parse page summary results',
        READ_UNTRUSTED,
      ],
      ['tavily', HARMLESS],
    ],
  },
  {
    packages:
      'playwright playwright-core puppeteer puppeteer-core selenium selenium-webdriver @browserbasehq/*',
    calls: [
      ['goto webdriver.*.get', visitsPage],
      ['content title *Text textContent extract observe screenshot', READ_UNTRUSTED],
      ['click fill type press check selectOption send_keys submit act', WRITE],
      [
        '*playwright launch newPage newContext close quit wait* locator getBy* find_element* $ $$',
        HARMLESS,
      ],
    ],
  },
  {
    packages:
      'e2b @e2b/* e2b_code_interpreter @daytonaio/sdk daytona daytona_sdk @vercel/sandbox @cloudflare/sandbox modal.Sandbox @codesandbox/sdk isolated-vm quickjs-emscripten pyodide',
    calls: [
      ['run* exec* codeRun eval*', EXEC],
      ['kill', DESTROY],
      ['connect getSandbox', HARMLESS],
      ['makeDir mkdir', WRITE],
      ['watch*', READ],
    ],
    rest: 'by-verb',
    always: { sandboxed: true },
  },
  { packages: 'dockerode docker', calls: [['run exec*', EXEC]], rest: 'by-verb' },
  {
    packages:
      'ai @ai-sdk/* openai @anthropic-ai/sdk anthropic @google/genai @google/generative-ai google.genai google.generativeai groq groq-sdk cohere ollama litellm',
    calls: [
      [
        'generate* stream* embed* *completion completions.* responses.* messages.* embeddings.create moderations.create',
        callsModel,
      ],
    ],
  },
  {
    // These models only propose tool calls, and run none.
    packages: `@langchain/openai @langchain/anthropic @langchain/google-genai @langchain/groq langchain/chat_models
               langchain_openai langchain_anthropic langchain_google_genai langchain_groq langchain.chat_models`,
    calls: [
      ['initChatModel bindTools withStructuredOutput withConfig *invoke *stream *embed*', HARMLESS],
    ],
  },
  {
    packages: 'mcp fastmcp @modelcontextprotocol/*',
    calls: [
      ['elicit elicitInput', ASKS],
      ['info debug warning error log report_progress sendLoggingMessage', HARMLESS],
    ],
  },
  { packages: 'humanlayer @humanlayer/sdk', calls: [['fetchHumanApproval fetch_approval', ASKS]] },
  // A durable workflow waits on a hook until someone outside resumes it.
  { packages: 'workflow', calls: [['defineHook.create createHook', ASKS]] },
  {
    packages: 'chainlit',
    calls: [
      ['Ask*.send', ASKS],
      ['Message.send Message.update stream_token', HARMLESS],
    ],
  },
];
