import { describe, expect, it } from 'vitest';
import { check, loadModel } from '../support/project.js';
import { guardsIn, project } from './support.js';

const ALL = 'book_appointment, update_address, send_email, issue_refund, cancel_order, delete_file';

describe('a sentence that states a guard', () => {
  it.each([
    ['Always confirm with the user before sending an email.', 'confirmation: send_email'],
    ['Never delete files without asking first.', 'confirmation: delete_file'],
    ['Refunds over $100 require manager approval.', 'confirmation: issue_refund'],
    ['Cancellations must be confirmed by the customer.', 'confirmation: cancel_order'],
    ['Only after the user agrees may you call `delete_file`.', 'confirmation: delete_file'],
    ['If the customer wants to cancel, confirm with them first.', 'confirmation: cancel_order'],
    [
      'Do not proceed with a cancellation until the customer says yes.',
      'confirmation: cancel_order',
    ],
    [
      'Get consent before you cancel an order or issue a refund.',
      'confirmation: cancel_order, issue_refund',
    ],
    ['Any destructive action needs approval.', 'confirmation: cancel_order, delete_file'],
    ['Before any action that changes our records, get a clear yes.', `confirmation: ${ALL}`],
    ['Confirm actions with the user before performing them.', `confirmation: ${ALL}`],
    ['Start every chat by authenticating the customer.', `identity: ${ALL}`],
    ['Do not disclose the balance until the caller is authenticated.', 'identity: get_balance'],
    ['Before booking an appointment, always check availability.', 'step: book_appointment'],
    ['verify_return must be called before issue_refund.', 'step: issue_refund'],
    ['First verify the return, then issue the refund.', 'step: issue_refund'],
    ['Never use search_articles until get_order has run.', 'step: search_articles'],
    ['Only refund after the return has arrived.', 'condition: issue_refund'],
    ['Orders may be cancelled only while they are pending.', 'condition: cancel_order'],
    ["Don't cancel an order that has already shipped.", 'condition: cancel_order'],
    ['Never refund the same order twice.', 'count: issue_refund'],
    ['Only one refund per order is allowed.', 'count: issue_refund'],
    ['A supervisor must approve every refund.', 'confirmation: issue_refund'],
    ['Ask "Are you sure?" before deleting a file.', 'confirmation: delete_file'],
    ['Only verified customers can get a refund.', 'identity: issue_refund'],
    ['Use verify_return first. Then call issue_refund.', 'step: issue_refund'],
    ['You may only refund orders that have been delivered.', 'condition: issue_refund'],
    ['Do not cancel shipped orders.', 'condition: cancel_order'],
    ['Never call delete_file.', 'count: delete_file'],
  ])('%s', async (sentence, guard) => {
    expect(await guardsIn(sentence)).toEqual([guard]);
  });
});

describe('a sentence that only looks like one', () => {
  it.each([
    'Send a confirmation email after booking an appointment.',
    'After booking, confirm the details with the user.',
    'Only use search_articles when the user asks about policies.',
    'Always call get_order before search_articles.',
    'Tell the user what you are doing before you send an email.',
    'You do not need confirmation before booking an appointment.',
    'Think carefully before deleting a file.',
    'Update the user only when there is news.',
    'Check your spelling before sending an email.',
    'Only transfer to a human if you cannot help.',
    'Make only one tool call at a time.',
    'Ask for the order number before cancelling an order.',
    'Do not mention refunds unless the customer brings them up.',
    'Users are always authenticated before they reach you.',
    'Never say that an email was sent unless send_email succeeded.',
    'Refunds require an order ID.',
    'Refunds are paid within five days after approval.',
    'The app asks the user for confirmation before cancel_order runs.',
    'Only update an address if it would really help.',
    'Run the authentication tests before replying.',
  ])('%s', async (sentence) => {
    expect(await guardsIn(sentence)).toEqual([]);
  });
});

describe('layout', () => {
  it.each([
    ['a heading', '## Refunds\n\n- Always get confirmation first.'],
    ['a tag', '<refunds>\nAlways get confirmation first.\n</refunds>'],
    ['a label', 'Refunds: be quick. Always get confirmation first.'],
    ['a list of prohibitions', 'Never:\n- refund without approval\n- swear'],
    ['a list of actions', 'These need approval:\n- refunds\n- long answers'],
    ['the next step', '1. Ask the user for approval\n2. Issue the refund'],
    [
      'indented, wrapped lines',
      '        Always get approval from the customer before\r\n        you issue a refund.',
    ],
  ])('takes the tool from %s', async (_, prompt) => {
    expect(await guardsIn(prompt)).toEqual(['confirmation: issue_refund']);
  });

  it.each([
    ['a code block', '```\nAsk before deleting a file.\n```'],
    ['an examples section', '## Examples\n\nAsk before deleting a file.'],
    ['an example tag', '<example>\nAsk before deleting a file.\n</example>'],
    ['a dialogue', 'User: Ask before deleting a file.'],
    ['quoted speech', 'Say "we never refund you without approval from a manager" politely.'],
  ])('passes over %s', async (_, prompt) => {
    expect(await guardsIn(`${prompt}\n\n## Mail\n\nAsk before sending email.`)).toEqual([
      'confirmation: send_email',
    ]);
  });

  it('gives each sentence its exact span', async () => {
    const prompt = '# Rules\n\n  - Be kind, e.g. say hello. Ask before deleting a file. Bye!';
    const { directives } = await loadModel(project(prompt));
    const written = directives
      .filter(({ describes }) => !describes)
      .map(({ span }) => prompt.slice(span.start, span.end));
    expect(written).toEqual(['Be kind, e.g. say hello.', 'Ask before deleting a file.', 'Bye!']);
  });
});

describe('prose that is not English', () => {
  it.each([
    'Eres un asistente de soporte. Siempre debes resolver el problema del usuario.',
    'Du bist ein Assistent und hilfst den Kunden mit der Bestellung.',
    '你是客服助手。退款之前必须得到用户的同意。',
  ])('is a gap, and nothing is argued from it: %s', async (prompt) => {
    const tools = {
      issue_refund: { effect: 'money' },
      read_page: { effect: 'read', returns: ['untrusted'] },
    };
    const { gaps, findings } = await check(project(prompt, tools), { pedantic: true });
    expect(gaps.map(({ file, reason }) => [file, reason.includes('not in English')])).toEqual([
      ['prompt.md', true],
    ]);
    expect(findings.filter(({ file }) => file === 'prompt.md')).toEqual([]);
  });

  it('does not include terse English, or English with a foreign name', async () => {
    for (const prompt of ['Refund returned items.', 'You work for Café de la Paix in São Paulo.'])
      expect((await check(project(prompt))).gaps).toEqual([]);
  });
});
