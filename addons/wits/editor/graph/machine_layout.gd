@tool
extends RefCounted
# Finds places for the states of one machine. It knows only their sizes and which are linked.

# A new layout leaves more than the least gap, so that a box can grow without pushing another.
const GAP := Vector2(70.0, 50.0)
const LEAST_GAP := Vector2(40.0, 20.0)
const MOST_EXTRA_GAP := 30.0
# An arrow this wide counts twice, since it must get past other columns.
const LONG_ARROW := 1000.0
# How many boxes and links `improve` may look at in all.
const EFFORT := 200000
# A layout that needs less than this share of the room gains nothing by being smaller.
const ROOMY := 0.85


# The boxes from `first` on, each soon after one that links to it. `links` holds pairs of indices.
static func order_from(first: Array[int], count: int, links: Array[Vector2i]) -> Array[int]:
	var order := first.duplicate()
	var next := maxi(first.size() - 1, 0)
	var spare := 0
	while order.size() < count:
		if next == order.size():
			while spare in order:
				spare += 1
			order.append(spare)
		for link: Vector2i in links:
			if link.x == order[next] and link.y not in order:
				order.append(link.y)
		next += 1
	return order


# Fills columns of this height.
static func pack(sizes: Array[Vector2], order: Array[int], height: float) -> Array[Rect2]:
	var rects: Array[Rect2] = []
	rects.resize(sizes.size())
	var corner := Vector2.ZERO
	var right := 0.0
	for index: int in order:
		var size := sizes[index]
		if corner.y > 0.0 and corner.y + size.y > height:
			corner = Vector2(right + GAP.x, 0.0)
		rects[index] = Rect2(corner, size)
		right = maxf(right, corner.x + size.x)
		corner.y += size.y + GAP.y
	return rects


# Reorders boxes while that shortens the arrows or fits `room` better. The first `fixed` stay.
static func improve(
	sizes: Array[Vector2],
	order: Array[int],
	fixed: int,
	links: Array[Vector2i],
	height: float,
	room: Vector2
) -> void:
	var best := _cost(pack(sizes, order, height), links, room)
	var tries := int(float(EFFORT) / (sizes.size() + links.size()))
	# Swaps gain most, so a way of moving one box is tried only when they no longer help.
	var way := 0
	while way < 3:
		var before := best
		for reach: int in range(1, order.size()):
			for index: int in range(fixed, order.size() - reach):
				tries -= 1
				if tries < 0:
					return
				var other := _vary(order, index, index + reach, way)
				var cost := _cost(pack(sizes, other, height), links, room)
				if cost < best - 0.001:
					best = cost
					order.assign(other)
		way = 0 if best < before else way + 1


# Widens the gaps within the columns, where the arrows run, if `height` has room for that.
static func spread(rects: Array[Rect2], order: Array[int], height: float) -> void:
	var ranks := {}
	var extra := MOST_EXTRA_GAP
	var rank := 0
	for index: int in order:
		rank = rank + 1 if rects[index].position.y > 0.0 else 0
		ranks[index] = rank
		if rank:
			extra = minf(extra, (height - rects[index].end.y) / rank)
	for index: int in order:
		rects[index].position.y += ranks[index] * maxf(floorf(extra / 10.0) * 10.0, 0.0)


# A place beside or below one of `taken`, where the whole still fits `room` best.
static func free_place(size: Vector2, taken: Array[Rect2], room: Vector2) -> Vector2:
	var whole := bounds(taken)
	var found := Vector2(whole.end.x + GAP.x, whole.position.y)
	var best := INF
	for other: Rect2 in taken:
		for axis: int in 2:
			var rect := Rect2(other.position, size)
			rect.position[axis] = other.end[axis] + GAP[axis]
			var share := whole.merge(rect).size / room
			var cost := maxf(share.x, share.y) + (share.x + share.y) * 0.01
			if cost < best and _find_clash(rect, taken) < 0:
				best = cost
				found = rect.position
	return found


# Pushes boxes right or down until none is too near another. All others stay where they are.
static func separate(rects: Array[Rect2]) -> void:
	var order := range(rects.size())
	var ranks := rects.map(func(rect: Rect2) -> float: return rect.position.x + rect.position.y)
	order.sort_custom(func(a: int, b: int) -> bool: return [ranks[a], a] < [ranks[b], b])
	var settled: Array[Rect2] = []
	for index: int in order:
		var rect := rects[index]
		var clash := _find_clash(rect, settled)
		while clash >= 0:
			var push := settled[clash].end + LEAST_GAP - rect.position
			var axis := push.min_axis_index()
			rect.position[axis] += ceilf(push[axis])
			clash = _find_clash(rect, settled)
		rects[index] = rect
		settled.append(rect)


static func bounds(rects: Array[Rect2]) -> Rect2:
	var whole := rects[0] if rects else Rect2()
	for rect: Rect2 in rects:
		whole = whole.merge(rect)
	return whole


static func _find_clash(rect: Rect2, others: Array[Rect2]) -> int:
	var gap := LEAST_GAP - Vector2.ONE
	var around := rect.grow_individual(gap.x, gap.y, gap.x, gap.y)
	for index: int in others.size():
		if around.intersects(others[index]):
			return index
	return -1


static func _cost(rects: Array[Rect2], links: Array[Vector2i], room: Vector2) -> float:
	var length := 100.0 * rects.size()
	for link: Vector2i in links:
		var way := (rects[link.x].get_center() - rects[link.y].get_center()).abs()
		length += (way.x + way.y) * (1.0 + way.x / LONG_ARROW)
	var share := bounds(rects).size / room
	return length * pow(maxf(maxf(share.x, share.y), ROOMY), 3.0)


# `order` with two boxes swapped (way 0), or with either moved to the other's place.
static func _vary(order: Array[int], a: int, b: int, way: int) -> Array[int]:
	var other := order.duplicate()
	if way == 0:
		other[a] = order[b]
		other[b] = order[a]
	else:
		other.insert(b if way == 1 else a, other.pop_at(a if way == 1 else b))
	return other
