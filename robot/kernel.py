"""All of Trundle's numba machinery.

A *kernel* is a function that runs as plain Python and also compiles. A *part* is a `NamedTuple`
whose methods are kernels: its scalars are settings, its writable arrays are its state, and its
other fields are smaller parts. numba picks each method from the part's type, so parts nest at no
cost, and a changed setting never recompiles. `native` turns a part into machine code.
"""

import hashlib
import inspect
import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.experimental import structref
from numba.extending import intrinsic, lower_builtin, overload, register_jitable

from trundle.robot.fragments import FragmentCompiler

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

_OUTERMOST = {"error_model": "numpy", "no_cfunc_wrapper": True}
_CALLED = {**_OUTERMOST, "pipeline_class": FragmentCompiler}
_INLINED = {**_CALLED, "forceinline": True}
_parts: set[type] = set()
_kernel_modules: set[str] = set()


def kernel(function: F) -> F:
    """Let compiled code call `function`. Python callers still get the plain function."""
    _kernel_modules.add(function.__module__)
    register_jitable(**_INLINED)(function)
    return function


def large_kernel(function: F) -> F:
    """Like `kernel`, for a function too large to be copied into each of its callers."""
    _kernel_modules.add(function.__module__)
    register_jitable(**_CALLED)(function)
    return function


def part(cls: type[T]) -> type[T]:
    """Make every method of a `NamedTuple` class a kernel."""
    _parts.add(cls)
    for name, member in vars(cls).items():
        if inspect.isfunction(member) and member.__module__ == cls.__module__:
            kernel(member)
            _declare_method(name)
    return cls


def native(thing: T) -> T:
    """Return a stand-in for `thing` that shares its state and runs as machine code.

    A part that holds an ordinary Python object cannot compile. It stays Python, and the parts
    inside it are compiled one by one. Anything else is returned as it is, and so is
    everything under NUMBA_DISABLE_JIT=1.
    """
    if type(thing) not in _parts or not thing or numba.config.DISABLE_JIT:
        return thing
    if compiles(thing):
        return cast(T, _Native(thing))
    return type(thing)(*map(native, cast(tuple[Any, ...], thing)))


def compiles(thing: object) -> bool:
    """Say whether `thing` is free of ordinary Python objects."""
    if isinstance(thing, tuple):
        return all(map(compiles, thing))
    return isinstance(thing, int | float | np.number | np.ndarray | np.random.Generator)


@cache
def _declare_method(name: str) -> None:
    """Compile `thing.name(...)` as a call of the kernel `type(thing).name(thing, ...)`."""
    call_key = (types.BaseNamedTuple, name)

    def resolve(typing_context: Any, owner: Any, args: Any) -> tuple[Any, Any]:
        function = typing_context.resolve_value_type(getattr(owner.instance_class, name))
        return function, function.get_call_type(typing_context, (owner, *args), {})

    @templates.infer_getattr
    class Lookup(templates.AttributeTemplate):  # type: ignore[misc]
        key = types.BaseTuple  # Not BaseNamedTuple, so that a field of the same name wins.

        def generic_resolve(self, owner: Any, attribute: str) -> Any:
            cls = getattr(owner, "instance_class", None)
            if attribute != name or cls not in _parts or not hasattr(cls, name):
                return None

            class Call(templates.AbstractTemplate):  # type: ignore[misc]
                key = call_key

                def generic(self, args: Any, keywords: Any) -> Any:
                    if keywords:
                        raise numba.TypingError(f"pass the arguments of {name} by position")
                    return resolve(self.context, owner, map(types.unliteral, args))[1].as_method()

            return types.BoundFunction(Call, owner)

    @lower_builtin(call_key, types.BaseNamedTuple, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        owner, *args = signature.args
        call = context.get_function(*resolve(context.typing_context, owner, args))
        context.add_linking_libs(getattr(call, "libs", ()))
        if len(owner) == 0:  # numba mistakes a part with no fields for no owner at all.
            values = [context.make_tuple(builder, owner, []), *values]
        return call(builder, values)


class _Native:
    """Calls a part's methods through one boxed reference, so no call unpacks its arrays."""

    def __init__(self, thing: Any) -> None:
        self._part = thing
        self._box_type = _BoxType([("part", numba.typeof(thing))])

    @cached_property
    def _box(self) -> Any:
        def pack(thing: Any) -> Any:  # Closing over a numba type would miss the cache.
            return _boxed(thing)

        return _compile(pack, "pack", self._box_type.field_dict["part"])(self._part)

    def __getattr__(self, name: str) -> Any:
        method = getattr(type(self._part), name, None)
        if not inspect.isfunction(method):
            return getattr(self._part, name)

        def call(box: Any, args: tuple[Any, ...]) -> Any:
            return method(_borrow(box.part), *args)

        def first_call(*args: Any) -> Any:
            dispatcher = _compile(call, name, self._box_type, numba.typeof(args))
            setattr(self, name, bound := _bound(dispatcher, self._box, args))
            return bound(*args)

        return first_call


def _bound(dispatcher: Any, box: Any, args: tuple[Any, ...]) -> Callable[..., Any]:
    """Skip numba's check of types where they are sure. It takes twice as long as the call."""
    (compiled,) = (result.entry_point for result in dispatcher.overloads.values())
    if not args:
        return partial(compiled, box, ())
    if len(args) == 1 and type(args[0]) is int:
        return lambda arg: (compiled if type(arg) is int else dispatcher)(box, (arg,))
    return lambda *args: dispatcher(box, args)


@structref.register
class _BoxType(types.StructRef):  # type: ignore[misc]
    pass


structref.define_boxing(_BoxType, structref.StructRefProxy)


def _boxed(thing: Any) -> Any:
    """Exists only in compiled code, as `_box_for` writes it."""


@overload(_boxed)  # type: ignore[untyped-decorator]
def _box_for(thing: Any) -> Any:
    box_type = _BoxType([("part", thing)])

    def boxed(thing: Any) -> Any:
        box = structref.new(box_type)
        box.part = thing
        return box

    return boxed


@intrinsic  # type: ignore[untyped-decorator]
def _borrow(typing_context: Any, thing: Any) -> Any:
    """Return `thing` with reference counting off. Its box keeps it alive.

    Counting every array of every part at every call takes longer than the learning does.
    """

    def uncounted(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            members = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
            return context.make_tuple(
                builder, kind, [uncounted(context, builder, *m) for m in members]
            )
        if isinstance(kind, types.Array | types.NumPyRandomGeneratorType):
            fields = cgutils.create_struct_proxy(kind)(context, builder, value=value)
            fields.meminfo = cgutils.get_null_value(fields.meminfo.type)
            return fields._getvalue()
        return value

    return thing(thing), lambda context, builder, _, args: uncounted(
        context, builder, thing, args[0]
    )


_compiled: dict[str, Any] = {}


def _compile(function: Any, label: str, *arg_types: Any) -> Any:
    """Compile a closure, or load it from numba's disk cache.

    That cache notices no edit in another file, and two processes that compile closures of one name
    can load each other's code. So the name is a digest of the types and of all their sources.
    """
    classes = [cls for kind in arg_types for cls in _classes_in(kind)]
    sources = sorted({source for cls in classes for source in _sources_of(cls.__module__)})
    names = [f"{cls.__module__}.{cls.__qualname__}" for cls in classes]
    key = repr((arg_types, names, sources, numba.config.BOUNDSCHECK))
    name = f"{label}_{hashlib.sha256(key.encode()).hexdigest()[:20]}"
    if name not in _compiled:
        function.__name__ = function.__qualname__ = name
        dispatcher = numba.njit(nogil=True, **_OUTERMOST)(function)
        _compiled[name] = _through_cache(dispatcher, arg_types)
    return _compiled[name]


def _through_cache(dispatcher: Any, arg_types: tuple[Any, ...]) -> Any:
    """Compile for these types only. The cache saves time, and is never needed."""
    with suppress(RuntimeError):  # Neither the package nor the user's cache folder is writable.
        dispatcher.enable_caching()
    try:
        dispatcher.compile(arg_types)
    except (EOFError, UnpicklingError):
        logging.getLogger(__name__).warning(
            "The compile cache in %s is damaged, and is being rebuilt. "
            "If this happens again, delete that folder and check the disk.",
            dispatcher.stats.cache_path,
        )
        dispatcher.recompile()  # Empties this function's part of the cache.
        dispatcher.compile(arg_types)
    dispatcher.disable_compile()
    return dispatcher


def _classes_in(kind: Any) -> Iterator[type]:
    if isinstance(kind, _BoxType):
        yield from _classes_in(kind.field_dict["part"])
    elif isinstance(kind, types.BaseTuple):
        if isinstance(kind, types.BaseNamedTuple):
            yield kind.instance_class
        for member in kind:
            yield from _classes_in(member)


@cache
def _sources_of(module: str) -> frozenset[str]:
    """Return the text of `module` and of the kernel modules that it imports, however indirectly."""
    texts: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        path = getattr(sys.modules.get(name), "__file__", None)
        if path and name not in texts:
            texts[name] = Path(path).read_text(encoding="utf-8")
            imports = re.findall(r"^(?:from|import) ([\w.]+)", texts[name], re.MULTILINE)
            waiting += [m for m in imports if m.startswith("trundle.") or m in _kernel_modules]
    return frozenset(texts.values())
