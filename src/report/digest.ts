import type Crypto from 'node:crypto';
import { lazyModule } from '../source/lazy.js';

const crypto = lazyModule<typeof Crypto>('node:crypto');

export function sha256(text: string, encoding: 'hex' | 'base64'): string {
  return crypto().createHash('sha256').update(text).digest(encoding);
}
