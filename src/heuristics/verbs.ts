import { EFFECTS, type KnownEffect } from '../model/effect.js';
import { wordSet } from '../util/vocabulary.js';

/** What each verb does when its object says nothing more. */
const VERBS: Readonly<Record<KnownEffect, ReadonlySet<string>>> = {
  read: wordSet(`
    access aggregate analyse analyze answer ask assess audit authenticate browse calculate
    categorize check classify compare compose compute consult convert count crawl decode
    describe detect determine diagnose diff discover display echo encode enumerate estimate
    evaluate examine explain explore extract fetch filter find forecast format gather geocode
    get glob grep identify inspect investigate learn list load locate look lookup map match
    measure monitor obtain observe parse peek ping plan poll predict preview propose provide
    query rank read reason recall recommend reflect render rerank research respond retrieve
    return scan scrape screenshot search see select show simulate suggest summarise summarize
    think track translate triage validate verify view visit wait watch`),
  write: wordSet(`
    abort accept acknowledge activate add adjust allocate alter amend annotate append apply
    approve archive assign associate attach authorise authorize backup ban block book bookmark
    boot build capture change checkout clean cleanup click clone close comment commit complete
    configure confirm connect copy create deactivate decline decrease decrement deny deploy detach
    disable disconnect discount dismiss downgrade download draft drag duplicate edit enable end enqueue
    enrol enroll enter escalate exchange expire file fill finalize fix flag follow fork freeze
    generate grant hide hover import increase increment index ingest init initialize initiate insert
    install invite issue join label launch leave like link lock log login make manage mark memorize merge
    migrate modify move mute navigate open order override overwrite patch pause perform persist
    pin place prepare press prioritize process promote provision push put queue raise react rebase
    rebook reboot record redeem refresh register reject release reload remember rename renew replace
    report request rerun reserve resize resolve resume retry revert rollback rotate save scale
    schedule set setup sign star start stop store submit subscribe suspend swap switch sync tag
    toggle transition trash trigger turn type undo update upgrade upload upsert vote write`),
  send: wordSet(`
    alert announce broadcast call contact deliver dial dispatch dm email forward mail
    message notify post publish reply resend retweet send share sms text transmit tweet`),
  money: wordSet(`
    bill buy charge compensate credit debit deposit disburse donate invest pay payout purchase
    refund reimburse remit repay sell spend trade transfer waive wire withdraw`),
  destructive: wordSet(`
    cancel clear decommission del delete deprovision destroy discard drop erase flush forget
    kill prune purge remove revoke rm shutdown terminate truncate uninstall void wipe`),
  exec: wordSet('eval exec execute interpret invoke run spawn'),
};

const IRREGULAR: ReadonlyMap<string, string> = new Map(
  Object.entries({
    bought: 'buy',
    built: 'build',
    found: 'find',
    frozen: 'freeze',
    got: 'get',
    made: 'make',
    paid: 'pay',
    ran: 'run',
    sent: 'send',
    shown: 'show',
    sold: 'sell',
    spent: 'spend',
    withdrawn: 'withdraw',
    written: 'write',
    wrote: 'write',
  }),
);

/** What a verb in its base form usually does. */
export function effectOfVerb(verb: string): KnownEffect | undefined {
  return listedEffect(verb) ?? effectOfPrefixed(verb);
}

function listedEffect(verb: string): KnownEffect | undefined {
  return EFFECTS.find((effect) => VERBS[effect].has(verb));
}

/** To do again has the same effect, and to undo is a change. */
function effectOfPrefixed(verb: string): KnownEffect | undefined {
  const effect = /^(?:re|un)/.test(verb) ? listedEffect(verb.slice(2)) : undefined;
  if (verb.startsWith('re')) return effect;
  return effect && effect !== 'read' ? 'write' : undefined;
}

/** The base form of a lower-case word, if it is some form of a known verb: `cancelling` gives cancel. */
export function verbOf(word: string): string | undefined {
  return IRREGULAR.get(word) ?? baseForms(word).find((form) => effectOfVerb(form) !== undefined);
}

function baseForms(word: string): string[] {
  const stem = word.replace(/(?:ing|ed|es|s)$/, '');
  if (stem === word) return [word];
  return [word, `${stem}e`, stem, stem.replace(/i$/, 'y'), stem.replace(/(.)\1$/, '$1')];
}
