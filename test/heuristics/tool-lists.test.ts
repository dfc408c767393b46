import { describe, expect, it } from 'vitest';
import { effectFromWords } from '../../src/heuristics/effects/index.js';
import { agentWith, toolList } from '../prose/domains.js';
import { check } from '../support/project.js';

async function reports(rule: string, ...rows: string[]) {
  const { findings } = await check(agentWith('You help.', toolList(rows.join('\n'))));
  return findings.some((finding) => finding.rule === rule);
}

const SHELL = 'run_shell | Run a shell command. | command';
const WEB = 'web_search | Search the web. | query';
const MAIL = 'send_email | Send an email. | to body';
const CUSTOMER = 'get_customer | Get a customer. | id';

describe('flows through a tool list with no labels', () => {
  it.each([
    ['http_get | Make an HTTP GET request. | url', true],
    ['get_page_content | Fetch the text of a page. | url', true],
    ['get_channel_history | Get recent messages from a channel.', true],
    ['search_docs | Retrieve passages from the knowledge base.', true],
    ['jira_search | Search Jira issues.', true],
    ['get_web_server_uptime | Get the uptime of the web server.', false],
    ['get_message_queue_depth | Depth of the queue.', false],
  ])('untrusted: %s', async (source, expected) => {
    expect(await reports('untrusted-to-action', source, SHELL)).toBe(expected);
  });

  it.each([
    ['get_health_record | Get the medical record of a patient.', MAIL, true],
    ['get_api_key | Get an API key.', MAIL, true],
    [CUSTOMER, 'post_webhook | POST data to a webhook. | url body', true],
    [CUSTOMER, 'upload_file | Upload a file to a URL. | url content', true],
    [CUSTOMER, 'create_bookmark | Save a bookmark. | url', false],
    ['get_user_guide | Get the user guide.', MAIL, false],
  ])('private: %s, then %s', async (source, sink, expected) => {
    expect(await reports('exfiltration-path', WEB, source, sink)).toBe(expected);
  });

  it('pass through tools that save and recall memories', async () => {
    const save = 'save_memory | Save a fact. | text';
    expect(await reports('memory-poisoning', WEB, save, 'search_memory | Search.', SHELL)).toBe(
      true,
    );
    expect(await reports('memory-poisoning', WEB, save, 'get_memory_usage | Get.', SHELL)).toBe(
      false,
    );
  });
});

it.each([
  ['format_range', 'Format a range of cells.', 'unknown'],
  ['find_replace', '', 'unknown'],
  ['scan_network', 'Scans the network. It saves the result.', 'unknown'],
  ['convert_currency', 'Convert an amount.', 'read'],
  ['get_options', 'Get the options. Then create an issue with one.', 'read'],
])('takes %s for a read only if nothing speaks of a change', (name, description, effect) => {
  expect(effectFromWords(name, description)).toBe(effect);
});
