"""Gives kernels the processor instructions that numba does not offer by itself."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

if TYPE_CHECKING:
    at: Callable[[Any], int]
    i64: Callable[[Any], int]
else:
    from numpy import int64 as i64  # numba's int() keeps a narrow or unsigned type.
    from numpy import uint64 as at  # An unsigned index spares numba's test for negative ones.

__all__ = ["at", "copy_row", "count_ones", "i64", "lowest_one", "peek8", "peek16", "peek32", "prefetch"]

GOLDEN = -0x61C8864680B583EB
"""This is 2⁶⁴ over the golden ratio, as a signed word. Multiplying by it mixes a word into its high bits."""

_I32, _BYTE_POINTER = ir.IntType(32), ir.IntType(8).as_pointer()


def _instruction(signature: Any, arity: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a decorator that turns a function which emits LLVM's code into one that kernels can call."""

    def define(emit: Callable[..., Any]) -> Any:
        typed = signature, lambda context, builder, _, args: emit(builder, *args)
        return intrinsic((lambda typer, a: typed) if arity == 1 else (lambda typer, a, b: typed))

    return define


@_instruction(types.int64(types.int64), 1)
def count_ones(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@_instruction(types.int64(types.int64), 1)
def lowest_one(builder: Any, word: Any) -> Any:
    """Find the position of the lowest set bit of a word that is not 0."""
    return builder.cttz(word, ir.Constant(ir.IntType(1), 1))


@_instruction(types.void(types.int64), 1)
def prefetch(builder: Any, address: Any) -> Any:
    """Ask the processor to start loading the memory at this address, without waiting for it."""
    declared = ir.FunctionType(ir.VoidType(), [_BYTE_POINTER, _I32, _I32, _I32])
    function = cgutils.get_or_insert_function(builder.module, declared, "llvm.prefetch.p0")
    builder.call(function, [builder.inttoptr(address, _BYTE_POINTER), _I32(0), _I32(3), _I32(1)])


def _peek(bits: int) -> Callable[..., Any]:
    """Make a reader of unsigned items by address and index, for tables that lie in separate memory maps."""

    @_instruction(types.int64(types.int64, types.int64), 2)
    def peek(builder: Any, address: Any, index: Any) -> Any:
        items = builder.inttoptr(address, ir.IntType(bits).as_pointer())
        return builder.zext(builder.load(builder.gep(items, [index])), ir.IntType(64))

    return peek


peek8, peek16, peek32 = _peek(8), _peek(16), _peek(32)


def _copy_row(typer: Any, target: Any, source: Any, words: Any) -> Any:
    """Copy a fixed number of words between rows that do not overlap, with vector moves."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        rows = [
            context.make_array(kind)(context, builder, row)
            for kind, row in zip((target, source), args[:2], strict=True)
        ]
        cgutils.raw_memcpy(builder, rows[0].data, rows[1].data, args[2], 8, align=8)

    return types.void(target, source, types.int64), emit


copy_row: Callable[..., None] = intrinsic(_copy_row)
