"""Hands a part to compiled code as one reference, so that no call unpacks its arrays again."""

from typing import Any

from numba.core import cgutils, types
from numba.experimental import structref
from numba.extending import intrinsic, overload


@structref.register
class BoxType(types.StructRef):  # type: ignore[misc]
    @property
    def key(self) -> types.Type:
        return self.field_dict["part"]  # numba would take two parts of one name for the same.


structref.define_boxing(BoxType, structref.StructRefProxy)


def box_type(part_type: types.Type) -> BoxType:
    return BoxType([("part", part_type)])


def boxed(thing: object) -> object:
    """Return a box whose `part` is `thing`."""
    raise NotImplementedError("only compiled code can make a box")


@overload(boxed)  # type: ignore[untyped-decorator]
def _compiled_boxed(thing: Any) -> Any:
    kind = box_type(thing)

    def implementation(thing: Any) -> Any:
        box = structref.new(kind)
        box.part = thing
        return box

    return implementation


@intrinsic  # type: ignore[untyped-decorator]
def borrow(typing_context: Any, part_type: types.Type) -> Any:
    """Return a part with reference counting off. Its box keeps it alive.

    Counting every array of every part at every call takes longer than the learning does.
    """

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _uncounted(context, builder, part_type, values[0])

    return part_type(part_type), lower


def _uncounted(context: Any, builder: Any, kind: types.Type, value: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        members = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
        uncounted = [_uncounted(context, builder, *member) for member in members]
        return context.make_tuple(builder, kind, uncounted)
    if isinstance(kind, types.Array | types.NumPyRandomGeneratorType):
        fields = cgutils.create_struct_proxy(kind)(context, builder, value=value)
        fields.meminfo = cgutils.get_null_value(fields.meminfo.type)
        return fields._getvalue()
    return value
