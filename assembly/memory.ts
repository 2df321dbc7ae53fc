// Linear memory is a stack: allocate, use, rewind to a mark. Nothing is freed singly and nothing is zeroed.
import { outOfMemory } from './host';

const PAGE: u64 = 65536;
/** Vector loops may read and write up to this many bytes past the end of any allocation. */
const PADDING: u64 = 64;

let top: usize = (__heap_base + 63) & ~63;

/** `bytes` of memory at a 16-byte boundary. The size is a double so that no caller's product wraps around. */
export function allocate(bytes: f64): usize {
  const start = top;
  const end = (<u64>start + <u64>bytes + PADDING + 15) & ~15;
  const lacking = <i64>(end / PAGE) + 1 - memory.size();
  if (lacking > 0) {
    // Every growth costs a collection of the old buffer, so take a margin where there is room for one.
    const refused =
      lacking > 65535 || (memory.grow(<i32>lacking + (memory.size() >> 2)) < 0 && memory.grow(<i32>lacking) < 0);
    if (refused) outOfMemory(<f64>end);
  }
  top = <usize>end;
  return start;
}

function allocateList(count: i32, times: i32, bytes: i32): usize {
  return allocate(<f64>count * <f64>times * <f64>bytes);
}

function clear(at: usize, end: usize): void {
  const zero = i32x4.splat(0);
  for (; at < end; at += 64) {
    v128.store(at, zero);
    v128.store(at, zero, 16);
    v128.store(at, zero, 32);
    v128.store(at, zero, 48);
  }
}

export function mark(): usize {
  return top;
}

export function rewind(to: usize): void {
  top = to;
}

/** A pointer to consecutive values. It has no length and checks no bounds. */
@unmanaged
export class Span<T> {
  [key: number]: T;

  @inline
  static of<T>(count: i32, times: i32 = 1): Span<T> {
    return changetype<Span<T>>(allocateList(count, times, sizeof<T>()));
  }

  @inline
  @operator('[]')
  get(index: i32): T {
    return load<T>(this.address(index));
  }

  @inline
  @operator('[]=')
  set(index: i32, value: T): void {
    store<T>(this.address(index), value);
  }

  @inline
  address(index: i32 = 0): usize {
    return changetype<usize>(this) + ((<usize>index) << alignof<T>());
  }

  /** The span that starts at `index`. */
  @inline
  from(index: i32): Span<T> {
    return changetype<Span<T>>(this.address(index));
  }

  /** The same memory, read as another type. */
  @inline
  as<U>(): Span<U> {
    return changetype<Span<U>>(this);
  }

  /** The 16 bytes that start at `index`. */
  @inline
  vector(index: i32): v128 {
    return v128.load(this.address(index));
  }

  @inline
  setVector(index: i32, value: v128): void {
    v128.store(this.address(index), value);
  }

  /** Zeroes the first `count` values, and up to 63 bytes more: `memory.fill` is too slow to start for short spans. */
  @inline
  clear(count: i32): void {
    clear(this.address(), this.address(count));
  }
}

/** A pointer to consecutive `@unmanaged` records. */
@unmanaged
export class Records<T> {
  [key: number]: T;

  @inline
  static of<T>(count: i32): Records<T> {
    return changetype<Records<T>>(allocateList(count, 1, (offsetof<T>() + 7) & ~7));
  }

  @inline
  @operator('[]')
  get(index: i32): T {
    return changetype<T>(changetype<usize>(this) + <usize>index * ((offsetof<T>() + 7) & ~7));
  }
}

/** One `@unmanaged` record, with unset fields. */
export function create<T>(): T {
  return changetype<T>(allocate(<f64>offsetof<T>()));
}
