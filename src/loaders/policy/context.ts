import type { Model } from '../../model/model.js';
import type { Problems } from '../../policy/parse/problems.js';
import type { Policy } from '../../policy/policy.js';
import type { Files } from '../../source/files.js';

/** What each step of applying a policy works on. */
export interface Context {
  readonly policy: Policy;
  readonly files: Files;
  readonly model: Model;
  readonly problems: Problems;
}
