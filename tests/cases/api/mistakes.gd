## The values that scripts pass by mistake, and a sound one, for each type.

const HUGE := 9223372036854775807
const LARGEST_CELL := 2147483647
const FLOATS := [1.5, 0.0, -1.0, NAN, INF, -INF, 1e300, 1e30, 1e9, 1e-30, 20.0]
const INTEGERS := [1, 0, -1, 2, 3, 7, 100000, LARGEST_CELL, 1 << 32, HUGE, -HUGE - 1]
const TEXTS := ["Idle", "", " ", "/", "..", "Idle/", "player", "x > (", "é\u2028😀", "%s%d"]

## Sound objects first, then ones that are out of place.
var objects: Array


func _init(sound_objects: Array):
	objects = sound_objects


## The values for a parameter or property. The first is sound.
func of(info: Dictionary) -> Array:
	if info.type == TYPE_OBJECT:
		var fits := func(object): return object.is_class(info["class_name"])
		var wanted := objects.filter(is_instance_valid)
		return (wanted.filter(fits) if info["class_name"] else wanted) + [null, _freed()]
	if info.type == TYPE_NIL:
		return _anything()
	var values := _plain(info.type)
	if info.type == TYPE_ARRAY and info.hint == PROPERTY_HINT_ARRAY_TYPE:
		return _typed_arrays(info.hint_string)
	return values if values else [type_convert(null, info.type)]


func _plain(type: int) -> Array:
	var cells := INTEGERS.map(func(n): return clampi(n, -LARGEST_CELL - 1, LARGEST_CELL))
	var cell_pairs := cells.map(func(n): return Vector2i(n, n))
	var flat := FLOATS.map(func(x): return Vector2(x, x))
	var solid := FLOATS.map(func(x): return Vector3(x, 1, x))
	var makers := {
		TYPE_BOOL: func(): return [true, false],
		TYPE_INT: func(): return INTEGERS,
		TYPE_FLOAT: func(): return FLOATS,
		TYPE_STRING: func(): return TEXTS + ["(".repeat(100000)],
		TYPE_STRING_NAME: func(): return TEXTS.map(func(text): return StringName(text)),
		TYPE_NODE_PATH: func(): return [^"..", ^"", ^".", ^"Nowhere", ^"/root"],
		TYPE_VECTOR2: func(): return flat,
		TYPE_VECTOR3: func(): return solid,
		TYPE_VECTOR2I: func(): return cell_pairs,
		TYPE_VECTOR3I: func(): return cells.map(func(n): return Vector3i(n, 0, n)),
		TYPE_RECT2: func(): return _boxes(flat, func(a, b): return Rect2(a, b * 8)),
		TYPE_RECT2I: func(): return _boxes(cell_pairs, func(a, b): return Rect2i(a, b)),
		TYPE_AABB: func(): return _boxes(solid, func(a, b): return AABB(a, b * 8)),
		TYPE_CALLABLE: func(): return [func(..._all): return true, Callable(), func(): pass],
		TYPE_DICTIONARY: func(): return [{}, {"version": NAN}, {1: _freed()}, _nested({})],
		TYPE_ARRAY: func(): return _arrays(cell_pairs + flat + solid),
		TYPE_PACKED_STRING_ARRAY: func(): return _packed(TEXTS, type),
		TYPE_PACKED_INT32_ARRAY: func(): return _packed(INTEGERS, type),
		TYPE_PACKED_INT64_ARRAY: func(): return _packed(INTEGERS, type),
		TYPE_PACKED_FLOAT32_ARRAY: func(): return _packed(FLOATS, type),
		TYPE_PACKED_VECTOR2_ARRAY: func(): return _packed(flat, type),
		TYPE_PACKED_VECTOR3_ARRAY: func(): return _packed(solid, type),
	}
	return makers[type].call() if type in makers else []


func _anything() -> Array:
	var values := objects.filter(is_instance_valid) + [null, _freed()]
	for type in [TYPE_INT, TYPE_FLOAT, TYPE_VECTOR2, TYPE_VECTOR3, TYPE_VECTOR2I, TYPE_ARRAY]:
		values.append_array(_plain(type).slice(0, 10))
	return values + ["", "Idle", {}, Callable(), PackedVector2Array([Vector2.INF])]


func _arrays(points: Array) -> Array:
	var arrays := [[[0, 0], [0, -1]], [], [[]], [null], [_freed()], [[0, 1], [0]], [[NAN]], ["x"]]
	arrays.append_array([[[-5, INF], [1e300, 0]], _nested([])])
	return arrays + points.map(func(point): return [point, point])


func _typed_arrays(element: String) -> Array:
	for type in TYPE_MAX:
		if type_string(type) == element:
			var wrap := func(items): return Array(items, type, &"", null)
			return [wrap.call([])] + _plain(type).map(func(item): return wrap.call([item]))
	var nodes := of({"type": TYPE_OBJECT, "class_name": element}).slice(0, -1)
	return nodes.map(func(node): return Array([node], TYPE_OBJECT, element, null))


func _boxes(corners: Array, make: Callable) -> Array:
	var boxes := [make.call(corners[1], corners[0] * 8)]
	for corner in corners:
		boxes.append_array([make.call(corner, corners[0]), make.call(corners[1], corner)])
	return boxes


func _packed(items: Array, type: int) -> Array:
	var lists := items.map(func(item): return [item, items[0]]) + [[]]
	return lists.map(func(list): return type_convert(list, type))


## Nested almost as deep as the engine allows.
func _nested(inner):
	for depth in 90:
		inner = [inner] if inner is Array else {"values": inner}
	return inner


func _freed():
	var node := Node.new()
	node.free()
	return node
