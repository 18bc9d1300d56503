"""Teaches numba to call the methods of a named tuple. By itself it knows only the fields."""

from functools import cache
from typing import Any

import numba
from numba.core import types
from numba.core.typing import templates
from numba.extending import lower_builtin

PARTS: set[type] = set()  # The classes whose methods may be called.


@cache
def declare_method(name: str) -> None:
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
            if attribute != name or cls not in PARTS or not hasattr(cls, name):
                return None

            class Call(templates.AbstractTemplate):  # type: ignore[misc]
                key = call_key

                def generic(self, args: Any, keywords: Any) -> Any:
                    if keywords:
                        raise numba.TypingError(f"pass the arguments of {name} by position")
                    _, signature = resolve(self.context, owner, map(types.unliteral, args))
                    return signature.as_method()

            return types.BoundFunction(Call, owner)

    @lower_builtin(call_key, types.BaseNamedTuple, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        owner, *args = signature.args
        call = context.get_function(*resolve(context.typing_context, owner, args))
        context.add_linking_libs(getattr(call, "libs", ()))
        if len(owner) == 0:  # numba mistakes a part with no fields for no owner at all.
            values = [context.make_tuple(builder, owner, []), *values]
        return call(builder, values)
