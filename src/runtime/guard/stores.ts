// Labels pass from one session to another through the stores that the policy names.
import type { Label } from '../../model/effect.js';
import type { Terms } from '../rulebook.js';
import { storeKey } from './keys.js';
import type { Ledger } from './ledger.js';

export async function writeStores(
  stores: Ledger,
  { contract }: Terms,
  labels: readonly Label[],
): Promise<void> {
  for (const name of contract.writes) {
    await stores.update(storeKey(name), (store) => {
      for (const label of labels) store.labels.add(label);
    });
  }
}

export async function readStores(stores: Ledger, { contract }: Terms): Promise<Label[]> {
  const found: Label[] = [];
  for (const name of contract.reads) {
    found.push(...(await stores.read(storeKey(name), ({ labels }) => labels)));
  }
  return found.filter((label) => !contract.sanitizes.includes(label));
}
