extends Node2D
## A side-view level that is drawn as text, with 16 pixels to a letter.
##
## `#` is solid, `-` a one-way platform, `/` and `L` are slopes, `H` is a ladder, `T` a ladder under
## a platform, and `^` is spikes.

const TILE := 16.0
const LETTERS := "#-/LHT^"
const LEVEL_LAYER := 1
const BODY_LAYER := 2

var grid := WitsNavGrid2D.new()
var layer := TileMapLayer.new()
var rows: PackedStringArray


## With [param of_bodies], all but ladders and spikes are static bodies.
func _init(drawing: PackedStringArray, of_bodies := false):
	rows = drawing
	layer.tile_set = tile_set()
	add_child(layer)
	for y in rows.size():
		for x in rows[y].length():
			var letter := rows[y][x]
			if of_bodies and letter in "#-/LT":
				add_solid(centre(x, y), polygon_of(letter), letter in "-T")
				letter = "H" if letter == "T" else " "
			paint(x, y, letter)
	grid.side_view = true
	grid.ladder_data = "ladder"
	grid.wall_data = "spikes"
	add_child(grid)


static func tile_set() -> TileSet:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	for data in ["ladder", "spikes"]:
		tiles.add_custom_data_layer()
		tiles.set_custom_data_layer_name(tiles.get_custom_data_layers_count() - 1, data)
		tiles.set_custom_data_layer_type(tiles.get_custom_data_layers_count() - 1, TYPE_BOOL)
	var atlas := TileSetAtlasSource.new()
	var image := Image.create(16 * LETTERS.length(), 16, false, Image.FORMAT_RGBA8)
	atlas.texture = ImageTexture.create_from_image(image)
	tiles.add_source(atlas, 0)
	for index in LETTERS.length():
		var letter := LETTERS[index]
		atlas.create_tile(Vector2i(index, 0))
		var data := atlas.get_tile_data(Vector2i(index, 0), 0)
		data.set_custom_data("ladder", letter in "HT")
		data.set_custom_data("spikes", letter == "^")
		if letter in "#-/LT":
			data.add_collision_polygon(0)
			data.set_collision_polygon_points(0, 0, polygon_of(letter))
			data.set_collision_polygon_one_way(0, 0, letter in "-T")
	return tiles


static func polygon_of(letter: String) -> PackedVector2Array:
	match letter:
		"/":
			return [Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
		"L":
			return [Vector2(-8, -8), Vector2(8, 8), Vector2(-8, 8)]
		"-", "T":
			return box(Rect2(-8, -8, 16, 4))
	return box(Rect2(-8, -8, 16, 16))


static func box(rect: Rect2) -> PackedVector2Array:
	var end := rect.end
	return [rect.position, Vector2(end.x, rect.position.y), end, Vector2(rect.position.x, end.y)]


static func centre(x: float, y: float) -> Vector2:
	return Vector2(x + 0.5, y + 0.5) * TILE


## The middle of the bottom of a tile, where one who stands in it has its feet.
static func foot(x: float, y: float) -> Vector2:
	return Vector2(x + 0.5, y + 1.0) * TILE


## Hills, pits, blocks, platforms and ladders, between two walls.
static func generate(number: int, width := 44, height := 20) -> PackedStringArray:
	var random := RandomNumberGenerator.new()
	random.seed = number
	var drawing := PackedStringArray()
	for y in height:
		drawing.append("#" + " ".repeat(width - 2) + "#")
	var ground := height - 3
	var x := 1
	while x < width - 1:
		var roll := random.randi_range(0, 5)
		var run := random.randi_range(2, 5)
		if roll == 0 and x > 1:
			x += random.randi_range(1, 3)
		elif roll == 1:
			ground = clampi(ground + random.randi_range(-3, 3), height - 8, height - 1)
		for step in run:
			if x >= width - 1:
				break
			if roll == 2 and step > 0 and step < run - 1 and ground > height - 8:
				ground -= 1
				drawing[ground][x] = "/"
			elif roll == 3 and step > 0 and step < run - 1 and ground < height - 1:
				drawing[ground][x] = "L"
				ground += 1
			for y in range(ground, height):
				if drawing[y][x] == " ":
					drawing[y][x] = "#"
			x += 1
	for i in width * height / 55:
		var at := Vector2i(random.randi_range(1, width - 7), random.randi_range(2, height - 6))
		var letter := "-" if random.randf() < 0.5 else "#"
		for step in random.randi_range(1, 6):
			if drawing[at.y][at.x + step] == " ":
				drawing[at.y][at.x + step] = letter
		if letter == "-" and drawing[at.y][at.x] == "-" and random.randf() < 0.4:
			drawing[at.y][at.x] = "T"
			for y in range(at.y + 1, height):
				if drawing[y][at.x] != " ":
					break
				drawing[y][at.x] = "H"
	return drawing


func paint(x: int, y: int, letter: String):
	if letter in LETTERS:
		layer.set_cell(Vector2i(x, y), 0, Vector2i(LETTERS.find(letter), 0))
	else:
		layer.erase_cell(Vector2i(x, y))


func add_solid(at: Vector2, corners: PackedVector2Array, is_one_way := false) -> StaticBody2D:
	var body := StaticBody2D.new()
	var polygon := CollisionPolygon2D.new()
	polygon.polygon = corners
	polygon.one_way_collision = is_one_way
	body.add_child(polygon)
	body.position = at
	add_child(body)
	return body


## A body 12 wide and 22 high, with its origin at its feet. It collides with the level only.
func add_body(feet: Vector2, form := "box") -> CharacterBody2D:
	var body := CharacterBody2D.new()
	var holder := CollisionShape2D.new()
	if form == "capsule":
		holder.shape = CapsuleShape2D.new()
		holder.shape.radius = 6
		holder.shape.height = 22
	elif form == "ball":
		holder.shape = CircleShape2D.new()
		holder.shape.radius = 11
	else:
		holder.shape = RectangleShape2D.new()
		holder.shape.size = Vector2(12, 22)
	holder.position.y = -11
	body.add_child(holder)
	body.collision_layer = BODY_LAYER
	body.collision_mask = LEVEL_LAYER
	body.position = feet + Vector2.UP * 0.08
	add_child(body)
	return body


## A mover that jumps onto three tiles and over four, and drops any depth.
func add_enemy(feet: Vector2, form := "box") -> WitsMover2D:
	var mover := WitsMover2D.new()
	mover.speed = 120
	mover.jump_height = 50
	mover.max_drop = 10000
	add_body(feet, form).add_child(mover)
	return mover


func letter_at(x: int, y: int) -> String:
	return rows[y][x] if y >= 0 and y < rows.size() and x >= 0 and x < rows[y].length() else " "


## The tiles with level ground under them and room for a body.
func standing_tiles() -> Array[Vector2i]:
	var tiles: Array[Vector2i] = []
	for y in rows.size():
		for x in range(1, rows[y].length() - 1):
			if letter_at(x, y + 1) in "#-T" and _is_open(x, x, y - 1, y):
				tiles.append(Vector2i(x, y))
	return tiles


## The tiles that an enemy surely gets to, by simple rules that know nothing of physics.
func surely_reachable(from: Vector2i) -> Array[Vector2i]:
	var tiles := standing_tiles()
	var found: Array[Vector2i] = [from]
	for at in found:
		for next in tiles:
			if absi(next.x - at.x) <= 3 and not next in found and _is_easy(at, next):
				found.append(next)
	return found


func _is_easy(from: Vector2i, to: Vector2i) -> bool:
	var way := to - from
	if way.y == 0 and absi(way.x) == 1:
		return true
	if way.x == 0:
		var top := mini(from.y, to.y)
		var between := ""
		for y in range(top + 1, maxi(from.y, to.y) + 1):
			between += letter_at(from.x, y)
		var is_ladder := between == "T" + "H".repeat(between.length() - 1)
		var is_platform := between == "-" + " ".repeat(between.length() - 1)
		return is_ladder or (is_platform and way.y >= -3 and _is_bare(to.x, to.x, top - 2, top))
	if absi(way.x) == 1 and way.y >= -3:
		var lower := from if way.y < 0 else to
		var upper := to if way.y < 0 else from
		return (
			_is_bare(lower.x, lower.x, upper.y - 2, lower.y)
			and _is_bare(upper.x, upper.x, upper.y - 2, upper.y)
		)
	return (
		absi(way.y) <= 1 and _is_bare(from.x, to.x, from.y - 5, mini(from.y, to.y)) and way.y == 0
	)


func _is_open(left: int, right: int, top: int, bottom: int, letters := " H-T") -> bool:
	for y in range(top, bottom + 1):
		for x in range(mini(left, right), maxi(left, right) + 1):
			if not letter_at(x, y) in letters:
				return false
	return true


func _is_bare(left: int, right: int, top: int, bottom: int) -> bool:
	return _is_open(left, right, top, bottom, " H")
