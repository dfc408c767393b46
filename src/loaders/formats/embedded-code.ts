import type { Model } from '../../model/model.js';
import type { Span } from '../../model/span.js';

/** The ways by which JavaScript or Python in a node makes a request, starts a process or opens a database. */
const ACTS = new RegExp(
  [
    String.raw`(?<![\w.])(?:fetch|pyfetch|axios(?:\.\w+)?|\$http\.\w+)\(`,
    String.raw`\bhelpers\.(?:httpRequest|request)\w*`,
    String.raw`\b(?:require|import)\(\s*['"](?:node:)?(?:https?|net|fs|child_process|axios|node-fetch|nodemailer|pg|mysql2?)['"/]`,
    String.raw`^[ \t]*(?:import(?: [\w.]+,)*|from) (?:requests|httpx|aiohttp|urllib3|urllib\.request|http\.client|socket|smtplib|subprocess|pymysql|psycopg2?)\b`,
  ].join('|'),
  'm',
);

/** The code of a low-code node is not evaluated, so code that does more than compute is a gap. */
export function noteActingCode(model: Model, node: { name: string; span: Span }, code = ''): void {
  if (!ACTS.test(code)) return;
  const reason = `the code of "${node.name}" reaches outside the workflow, and what it does there is not read`;
  model.gaps.push({ span: node.span, reason });
}
