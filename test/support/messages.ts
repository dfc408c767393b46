import { check, type Contents } from './project.js';

/** Gives one rule's messages on a project, which is a policy and any other files. */
export function messagesOf(rule: string) {
  return async (policy: object | undefined, files: Contents = {}) => {
    const contents = policy ? { 'antecede.json': JSON.stringify(policy), ...files } : files;
    const { findings } = await check(contents, { pedantic: true });
    return findings
      .filter((finding) => finding.rule === rule)
      .map(({ severity, message }) => `${severity}: ${message}`);
  };
}

export function objectOf(properties: object, more: object = {}) {
  return { type: 'object', properties, ...more };
}
