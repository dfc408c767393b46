import { isInAnyPackage, methodOf, originOf, receiverOf } from '../code/origin.js';
import type { CallValue } from '../code/value.js';
import { wordList } from '../util/vocabulary.js';
import type { Meaning } from './library.js';
import { listedCall } from './listed.js';

const FETCHES = wordList('node-fetch cross-fetch undici ky');
/** Each of their calls that has an effect, or that asks a person, gives a promise. */
const ASYNCHRONOUS = wordList(`
  axios ky got node-fetch cross-fetch ofetch pg postgres mysql2/promise @vercel/postgres @neondatabase/serverless
  @libsql/client @planetscale/database @prisma/* stripe resend @sendgrid/mail twilio nodemailer @slack/web-api
  @octokit/* octokit ioredis @upstash/redis @vercel/kv @modelcontextprotocol/* readline/promises inquirer @inquirer/*
  enquirer prompts @clack/prompts`);
const FUNCTIONS: [packages: string[], names: RegExp][] = [
  [['bcrypt', 'bcryptjs', 'argon2'], /^(compare|hash|verify)$/],
  [['jose'], /^jwtVerify$/],
  [['next-auth'], /^(auth|getServerSession|getToken)$/],
  [['@clerk/nextjs'], /^currentUser$/],
  [['@supabase/*'], /^(getUser|getSession|rpc)$/],
];

function isFetch(call: CallValue): boolean {
  const { module } = originOf(call.callee);
  const isRequest =
    listedCall(call)?.name.startsWith('HTTP ') === true || methodOf(call) === 'fetch';
  return isRequest && (module === '' || isInAnyPackage(module, FETCHES));
}

/** Whether a call that is no part of a query builder certainly gives a promise. */
export function givesPromise(call: CallValue, { effect, asksPerson }: Meaning): boolean {
  // Given a callback, most of them give nothing.
  if (call.language === 'python' || call.args.some(({ value }) => value.kind === 'function'))
    return false;
  const [{ module, path }, method = '', receiver] = [
    originOf(call.callee),
    methodOf(call),
    receiverOf(call),
  ];
  if (/^(json|text|arrayBuffer|blob|formData)$/.test(method))
    return receiver?.kind === 'call' && isFetch(receiver);
  if (FUNCTIONS.some(([packages, names]) => names.test(method) && isInAnyPackage(module, packages)))
    return true;
  if (effect === undefined && !asksPerson) return false;
  const isPromised =
    module === 'fs/promises' || (/^(fs|readline)$/.test(module ?? '') && path.includes('promises'));
  if (isPromised) return !/^(watch|glob|create\w+Stream)$/.test(method);
  return isFetch(call) || isInAnyPackage(module, ASYNCHRONOUS);
}
