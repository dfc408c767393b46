import { applyChanges } from '../../policy/step/state.js';
import { finishRun } from '../../policy/step/step.js';
import { explainAll, type Reason } from '../explain.js';
import { changesByMessage } from '../rulebook.js';
import { checkedKey } from './keys.js';
import { DroppedSession } from './ledger.js';
import { Monitor, type Request, type Shared } from './monitor.js';
import { toSnapshot, type Snapshot } from './snapshot.js';
import type { Guarded, Refusal, SessionOptions, WrapOptions } from './types.js';
import { runGuarded, type Admission } from './run.js';
import { checkNames, termsFor, wrapTools } from './wrap.js';

/** One conversation. It holds no state itself, so a handle can be made for each request. */
export class GuardSession {
  readonly #shared: Shared;
  readonly #monitor: Monitor;

  constructor(
    shared: Shared,
    readonly key: string,
    options: SessionOptions,
  ) {
    this.#shared = shared;
    this.#monitor = new Monitor(shared, checkedKey(key), options);
  }

  /** @internal Decides on a call whose session is found only now. A call with no session is refused. */
  static admit(shared: Shared, find: () => string | GuardSession, request: Request): Admission {
    try {
      const found = find();
      const session = found instanceof GuardSession ? found : new GuardSession(shared, found, {});
      return session.#monitor.admit(request);
    } catch (error) {
      return Promise.resolve(new Monitor(shared, '', {}).failClosed(request.terms, error));
    }
  }

  /** Guarded copies of a record or list of tools, in the same shape. */
  wrap<Tools extends object>(tools: Tools, options: WrapOptions = {}): Guarded<Tools> {
    return wrapTools(tools, this.#shared.book, options, (request) => this.#monitor.admit(request));
  }

  /** Runs one call if the policy allows it, for a loop of your own. */
  async call<Args, Result>(
    tool: string,
    args: Args,
    run: (args: Args) => Result,
    options: WrapOptions = {},
  ): Promise<Awaited<Result> | Refusal> {
    const terms = termsFor(this.#shared.book, tool, options);
    // The other tools are out of view, and one of them may be what a typo seems to miss.
    checkNames([terms], { typos: false });
    return runGuarded(this.#monitor.admit({ terms, args }), () => run(args));
  }

  /** Tells the guard of a message, for `events`. A user's message starts a new turn. */
  async message(role: string, text: string): Promise<void> {
    const { book, sessions, now } = this.#shared;
    const facts = book.eventsIn(role, text);
    await sessions.update(this.key, ({ run }) => {
      applyChanges(run, changesByMessage(run, role, facts, now()));
    });
  }

  /** What the guard knows of the session now, as a store would first be given it. */
  async snapshot(): Promise<Snapshot> {
    const live = await this.#shared.sessions.read(this.key, (memory) => toSnapshot(memory, 1));
    return structuredClone(live);
  }

  /** Ends the run and forgets it. Gives the `eventually` invariants that it leaves open. */
  async finish(): Promise<Reason[]> {
    const reasons = await this.#openObligations();
    await this.#shared.sessions.remove(this.key);
    this.#monitor.record({ outcome: 'open', reasons });
    return reasons;
  }

  async #openObligations(): Promise<Reason[]> {
    const { book, sessions } = this.#shared;
    try {
      return await sessions.read(this.key, ({ run }) =>
        explainAll(finishRun(book.policy.invariants, run), book, run),
      );
    } catch (error) {
      if (!(error instanceof DroppedSession)) throw error;
      return [{ kind: 'error', severity: 'error', message: error.message }];
    }
  }
}
