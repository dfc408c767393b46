import { expect, test } from 'vitest';
import { loadModel } from '../support/project.js';

const MAILBOX = 'return service.users().messages().list(userId="me").execute()';
const STORE = 'return store.similarity_search(text)';

async function labelsOf(name, body, { description = '', parameter = 'text' } = {}) {
  const { tools } = await loadModel({
    'agent.py': `from agents import Agent, function_tool
from googleapiclient.discovery import build
from vectors import store, client

service = build("gmail", "v1")

@function_tool
def ${name}(${parameter}: str):
    """${description}"""
    ${body}

agent = Agent(name="helper", tools=[${name}])
`,
  });
  return tools[0].impact.returns;
}

test.each([
  ['list_unread', MAILBOX, true],
  ['get_unread_count', MAILBOX, false],
  ['search_uploads', STORE, true],
  ['search_faq', STORE, false],
  ['save_draft', `client.put(text)\n    ${MAILBOX}`, false],
  ['read_and_archive', `client.put(text)\n    ${MAILBOX}`, true],
])('%s gives the text of others: %s, %s', async (name, body, untrusted) => {
  expect((await labelsOf(name, body)).includes('untrusted')).toBe(untrusted);
});

test('an address is not what lies at it', async () => {
  const body = 'return client.go(1)';
  expect(await labelsOf('get_web_preview_url', body)).toEqual([]);
  expect(await labelsOf('get_web_page_url', body, { parameter: 'url' })).toEqual(['untrusted']);
  const finder = { description: 'Find the email address of a company.' };
  expect(await labelsOf('find_email', body, finder)).toEqual([]);
  expect(await labelsOf('find_email', body, { description: 'Find a mail by subject.' })).toEqual([
    'untrusted',
    'private',
  ]);
});

test.each([
  ['search_memos', STORE, []],
  ['get_tweet_thread', 'return client.go(1)', ['untrusted']],
  ['get_mail_thread', 'return client.go(1)', ['untrusted', 'private']],
  ['get_twitter_direct_messages', 'return client.go(1)', ['untrusted', 'private']],
])('%s is labelled by whose text it gives', async (name, body, labels) => {
  expect(await labelsOf(name, body)).toEqual(labels);
});
