/** Tool lists as users write them: names, descriptions and parameters, with no effect declared. */
export function toolList(rows: string) {
  return rows
    .trim()
    .split('\n')
    .map((row) => {
      const [name, description, parameters = ''] = row.split('|').map((cell) => cell.trim());
      const properties = parameters
        .split(' ')
        .filter(Boolean)
        .map((parameter) => parameter.split(':'))
        .map(([key, type = 'string']) => [key, { type }]);
      const inputSchema = { type: 'object', properties: Object.fromEntries(properties) };
      return { name, description, inputSchema };
    });
}

export const DOMAINS = {
  bank: toolList(`
    verify_pin | Verify the caller's PIN. | pin
    get_balance | Get the balance of an account. | account
    fraud_check | Score a transfer for fraud. | amount:number
    transfer_funds | Transfer money between accounts. | to amount:number
    pay_bill | Pay a bill. | payee amount:number
    freeze_card | Freeze a card. | card
    close_account | Close an account. | account
    increase_credit_limit | Raise the credit limit. | limit:number`),
  ops: toolList(`
    get_logs | Fetch a service's logs. | service
    run_tests | Run the test suite. | branch
    create_backup | Back up a database. | database
    deploy_service | Deploy a service. | service replicas:integer
    rollback_release | Roll back a release. | service
    restart_pod | Restart a pod. | pod
    drop_table | Drop a database table. | table
    merge_pull_request | Merge a pull request. | number:integer`),
  people: toolList(`
    get_leave_balance | Get the remaining leave days. | employee
    check_calendar | List free slots. | date
    approve_leave | Approve a leave request. | employee days:integer
    update_salary | Change a salary. | employee amount:number
    terminate_employee | End an employment. | employee
    send_offer_letter | Send an offer letter. | to
    create_event | Create a calendar event or meeting. | date attendees:array
    delete_event | Delete a calendar event or meeting. | event`),
  shop: toolList(`
    lookup_order | Look up an order. | order
    check_inventory | Check the stock of a product. | sku
    process_refund | Refund an order. | order amount:number
    apply_discount | Apply a discount. | percent:number
    place_order | Place an order. | sku quantity:integer
    cancel_subscription | Cancel a subscription. | plan
    reset_password | Reset a password. | email
    send_sms | Send a text message. | to body`),
};

export function agentWith(prompt: string, tools: unknown, more = '') {
  return {
    'prompt.md': prompt,
    'tools.json': JSON.stringify({ tools }),
    'antecede.yaml': `version: 1\nagents:\n  helper: { prompt: { file: prompt.md }, tools: [{ file: tools.json }], maxSteps: 9 }\n${more}`,
  };
}
