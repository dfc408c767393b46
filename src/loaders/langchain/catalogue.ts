import type { CatalogueEntry } from '../../model/tool.js';

const SEARCH: CatalogueEntry = {
  effect: 'read',
  reason: 'it searches the web',
  returns: ['untrusted'],
};
const FETCH: CatalogueEntry = {
  effect: 'read',
  reason: 'it fetches a page',
  returns: ['untrusted'],
  destination: 'chosen',
};
const REQUEST: CatalogueEntry = {
  effect: 'send',
  reason: 'it posts to any address',
  returns: ['untrusted'],
  destination: 'chosen',
};
const MESSAGE: CatalogueEntry = {
  effect: 'send',
  reason: 'it sends a message',
  destination: 'chosen',
};
const MAIL: CatalogueEntry = {
  effect: 'read',
  reason: 'it reads messages',
  returns: ['untrusted', 'private'],
};
const DRAFT: CatalogueEntry = { effect: 'write', reason: 'it saves a draft' };
const CODE: CatalogueEntry = { effect: 'exec', reason: 'it runs code on this machine' };
const DELETE: CatalogueEntry = { effect: 'destructive', reason: 'it deletes' };
const CHANGE: CatalogueEntry = { effect: 'write', reason: 'it changes files or records' };
const SHELL: CatalogueEntry = { effect: 'exec', reason: 'it runs commands' };
export const LOOK_UP: CatalogueEntry = { effect: 'read', reason: 'it only looks something up' };

export interface LibraryTool {
  readonly name: string;
  /** Where TypeScript calls it something else. */
  readonly inTypeScript?: string;
  /** Without one, its name is judged. */
  readonly entry?: CatalogueEntry;
}

function named(name: string, entry?: CatalogueEntry, inTypeScript?: string): LibraryTool {
  return { name, entry, inTypeScript };
}

/** Ready-made tools, by class or factory. */
export const LIBRARY_TOOLS: ReadonlyMap<string, LibraryTool> = new Map([
  ['TavilySearchResults', named('tavily_search_results_json', SEARCH)],
  ['TavilySearch', named('tavily_search', SEARCH)],
  ['TavilyAnswer', named('tavily_answer', SEARCH)],
  ['TavilyExtract', named('tavily_extract', FETCH)],
  ['TavilyCrawl', named('tavily_crawl', FETCH)],
  ['DuckDuckGoSearchResults', named('duckduckgo_results_json', SEARCH)],
  ['DuckDuckGoSearchRun', named('duckduckgo_search', SEARCH)],
  ['DuckDuckGoSearch', named('duckduckgo-search', SEARCH)],
  ['BraveSearch', named('brave_search', SEARCH, 'brave-search')],
  ['ExaSearchResults', named('exa_search_results_json', SEARCH)],
  ['GoogleSearchRun', named('google_search', SEARCH)],
  ['GoogleSerperRun', named('google_serper', SEARCH)],
  ['GoogleCustomSearch', named('google-custom-search', SEARCH)],
  ['SerpAPI', named('search', SEARCH)],
  ['Serper', named('search', SEARCH)],
  ['WikipediaQueryRun', named('wikipedia', SEARCH, 'wikipedia-api')],
  ['ArxivQueryRun', named('arxiv', SEARCH)],
  ['PubmedQueryRun', named('pub_med', SEARCH)],
  ['YahooFinanceNewsTool', named('yahoo_finance_news', SEARCH)],
  ['YouTubeSearchTool', named('youtube_search', SEARCH)],
  ['WebBrowser', named('web-browser', FETCH)],
  ['RequestsGetTool', named('requests_get', FETCH)],
  ['RequestsPostTool', named('requests_post', REQUEST)],
  ['RequestsDeleteTool', named('requests_delete', DELETE)],
  ['Calculator', named('calculator', LOOK_UP)],
  ['OpenWeatherMapQueryRun', named('open_weather_map', LOOK_UP)],
  ['WolframAlphaQueryRun', named('wolfram_alpha', LOOK_UP)],
  ['HumanInputRun', named('human', LOOK_UP)],
  ['PythonREPLTool', named('Python_REPL', CODE)],
  ['PythonAstREPLTool', named('python_repl_ast', CODE)],
  ['ShellTool', named('terminal', SHELL)],
  ['ReadFileTool', named('read_file', LOOK_UP)],
  ['ListDirectoryTool', named('list_directory', LOOK_UP)],
  ['FileSearchTool', named('file_search', LOOK_UP)],
  ['WriteFileTool', named('write_file', CHANGE)],
  ['CopyFileTool', named('copy_file', CHANGE)],
  ['MoveFileTool', named('move_file', CHANGE)],
  ['DeleteFileTool', named('file_delete', DELETE)],
  ['GmailCreateDraft', named('create_gmail_draft', DRAFT)],
  ['GmailSendMessage', named('send_gmail_message', MESSAGE, 'gmail_send_message')],
  ['GmailSearch', named('search_gmail', MAIL)],
  ['GmailGetMessage', named('get_gmail_message', MAIL, 'gmail_get_message')],
  ['GmailGetThread', named('get_gmail_thread', MAIL, 'gmail_get_thread')],
  ['SlackSendMessage', named('send_message', MESSAGE)],
  ['QuerySQLDatabaseTool', named('sql_db_query', undefined, 'query-sql')],
  ['QuerySQLDataBaseTool', named('sql_db_query')],
  ['QuerySqlTool', named('query-sql')],
  ['InfoSQLDatabaseTool', named('sql_db_schema', LOOK_UP, 'info-sql')],
  ['ListSQLDatabaseTool', named('sql_db_list_tables', LOOK_UP, 'list-tables-sql')],
  ['QuerySQLCheckerTool', named('sql_db_query_checker', LOOK_UP, 'query-checker')],
  ['create_retriever_tool', named('retriever', LOOK_UP)],
]);

const SQL_TOOLS = [
  'QuerySQLDatabaseTool',
  'InfoSQLDatabaseTool',
  'ListSQLDatabaseTool',
  'QuerySQLCheckerTool',
];

export const TOOLKITS: ReadonlyMap<string, readonly string[]> = new Map([
  ['SQLDatabaseToolkit', SQL_TOOLS],
  ['SqlToolkit', SQL_TOOLS],
  [
    'GmailToolkit',
    ['GmailCreateDraft', 'GmailSendMessage', 'GmailSearch', 'GmailGetMessage', 'GmailGetThread'],
  ],
  [
    'FileManagementToolkit',
    [
      'CopyFileTool',
      'DeleteFileTool',
      'FileSearchTool',
      'MoveFileTool',
      'ReadFileTool',
      'WriteFileTool',
      'ListDirectoryTool',
    ],
  ],
]);
