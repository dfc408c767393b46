import { check } from '../support/project.js';

/** Checks a policy given as an object. */
export function checkPolicy(policy) {
  return check({ 'antecede.json': JSON.stringify({ version: 1, ...policy }) });
}

export async function obligationsOf(policy, kind = 'requires') {
  return (await checkPolicy(policy)).obligations.filter((obligation) => obligation.kind === kind);
}

export async function verdictsOf(policy, kind = 'requires') {
  return (await obligationsOf(policy, kind)).map(({ verdict }) => verdict);
}

/** The rule of each error and warning. */
export async function alarmsOf(policy) {
  return (await checkPolicy(policy)).findings
    .filter(({ severity }) => severity !== 'note')
    .map(({ rule }) => rule);
}

/** A workflow that starts at its first node. */
export function workflow(nodes, more = {}) {
  return { start: Object.keys(nodes)[0], nodes, ...more };
}

export function objectOf(properties) {
  return { type: 'object', properties, required: Object.keys(properties) };
}

export function times(count: number, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}
