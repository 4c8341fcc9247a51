extends RefCounted
## A Moving AI benchmark map with its queries, read from a folder or generated.

const MapFile := preload("grid_map_file.gd")
const FREE := ".GS"
const BLOCKED := "@OTW"

var name := ""
## What is wrong with the files, or nothing.
var mistake := ""
var size := Vector2i.ZERO
## As [method WitsGridPathfinder.set_cells] takes them.
var rows: Array[PackedInt32Array] = []
var starts: Array[Vector2i] = []
var goals: Array[Vector2i] = []
## The published length of each query. Generated maps have none.
var lengths := PackedFloat64Array()


## The maps of the folder that WITS_MAPS names, or else generated ones.
static func load_all() -> Array:
	var folder := OS.get_environment("WITS_MAPS")
	if folder.is_empty():
		return generate_all()
	var maps := []
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "map":
			var map := read(folder.path_join(file), folder.path_join(file + ".scen"))
			if map.mistake:
				push_error("%s: %s" % [file, map.mistake])
			else:
				maps.append(map)
	return maps


static func read(map_path: String, queries_path: String) -> MapFile:
	var map := MapFile.new()
	map.name = map_path.get_file().get_basename()
	map.mistake = map._read_cells(_lines(map_path))
	if not map.mistake:
		map.mistake = map._read_queries(_lines(queries_path))
	return map


## Open ground, scattered walls, rooms, and narrow and wide mazes: the same on every run.
static func generate_all() -> Array:
	var maps := []
	for kind in ["boulders", "scatter", "rooms", "narrow maze", "wide maze"]:
		var map := MapFile.new()
		var random := RandomNumberGenerator.new()
		random.seed = maps.size()
		map.name = kind
		map._generate(random)
		maps.append(map)
	return maps


## Makes an AStarGrid2D or a WitsGridPathfinder this map, with the rules of the benchmark.
func apply(grid):
	grid.region = Rect2i(Vector2i.ZERO, size)
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.default_compute_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.update()
	for y in size.y:
		var x := rows[y].find(-1)
		while x >= 0:
			var end := rows[y].find(0, x)
			end = size.x if end < 0 else end
			grid.fill_solid_region(Rect2i(x, y, end - x, 1))
			x = rows[y].find(-1, end)
	return grid


## Keeps [param count] queries, spread evenly from the shortest to the longest.
func thin_out(count: int):
	count = mini(count, starts.size())
	for list in [starts, goals]:
		for i in count:
			list[i] = list[int((i + 0.5) * list.size() / count)]
		list.resize(count)
	lengths.clear()


static func length_of(cells: Array[Vector2i]) -> float:
	var length := 0.0
	for i in range(1, cells.size()):
		length += cells[i].distance_to(cells[i - 1])
	return length


## The lines that hold something, each as its words.
static func _lines(path: String) -> Array[PackedStringArray]:
	var bytes := FileAccess.get_file_as_bytes(path)
	var is_wide := bytes.size() >= 2 and bytes.decode_u16(0) in [0xfeff, 0xfffe]
	var text := bytes.get_string_from_utf16() if is_wide else bytes.get_string_from_utf8()
	var lines: Array[PackedStringArray] = []
	for line in text.replace("\r", "\n").replace("\t", " ").replace("\u00a0", " ").split("\n"):
		var words := line.split(" ", false)
		if words:
			lines.append(words)
	return lines


func _read_cells(lines: Array[PackedStringArray]) -> String:
	var header := {}
	while lines and not header.has("map"):
		var words: PackedStringArray = lines.pop_front()
		header[words[0].to_lower()] = words[-1]
	size = Vector2i(int(header.get("width", "0")), int(header.get("height", "0")))
	if size.x <= 0 or size.y <= 0 or not header.has("map"):
		return 'the header needs a height, a width and then the line "map"'
	if lines.size() != size.y:
		return "there are %d rows, but the height is %d" % [lines.size(), size.y]
	for words in lines:
		var row := PackedInt32Array()
		for letter in "".join(words):
			if letter not in FREE and letter not in BLOCKED:
				return 'row %d holds "%s", not one of %s' % [rows.size(), letter, FREE + BLOCKED]
			row.append(0 if letter in FREE else -1)
		if row.size() != size.x:
			return "row %d has %d cells, but the width is %d" % [rows.size(), row.size(), size.x]
		rows.append(row)
	return ""


func _read_queries(lines: Array[PackedStringArray]) -> String:
	for words in lines:
		if words[0].to_lower() == "version":
			continue
		# The map's name comes before these, and may hold spaces.
		var numbers := Array(words.slice(-5))
		if words.size() < 9 or not numbers.all(func(word): return word.is_valid_float()):
			return 'the query "%s" must have nine fields and end in five numbers' % " ".join(words)
		starts.append(Vector2i(int(numbers[0]), int(numbers[1])))
		goals.append(Vector2i(int(numbers[2]), int(numbers[3])))
		lengths.append(float(numbers[4]))
	return "" if starts else "its .map.scen file is missing or holds no query"


func _generate(random: RandomNumberGenerator):
	size = Vector2i(397, 397)
	for y in size.y:
		rows.append(PackedInt32Array())
		rows[y].resize(size.x)
	if name == "boulders" or name == "scatter":
		var largest := 30 if name == "boulders" else 1
		for i in 200 if name == "boulders" else 16_000:
			var extent := Vector2i(random.randi_range(1, largest), random.randi_range(1, largest))
			_fill(Rect2i(_any_cell(random), extent), -1)
	else:
		_divide(random, {"rooms": 9, "narrow maze": 2, "wide maze": 18}[name])
	var grid: WitsGridPathfinder = apply(WitsGridPathfinder.new())
	while starts.size() < 200:
		var ends := [_any_cell(random), _any_cell(random)]
		if grid.is_reachable(ends[0], ends[1]):
			starts.append(ends[0])
			goals.append(ends[1])


## Carves chambers, and joins them by a random walk that backs out of dead ends.
func _divide(random: RandomNumberGenerator, pitch: int):
	_fill(Rect2i(Vector2i.ZERO, size), -1)
	var chambers := Rect2i(Vector2i.ZERO, size / pitch)
	var inside := Vector2i.ONE * (pitch - 1)
	var seen := {Vector2i.ZERO: true}
	var trail: Array[Vector2i] = [Vector2i.ZERO]
	while trail:
		var here := trail[-1]
		_fill(Rect2i(here * pitch + Vector2i.ONE, inside), 0)
		var ways := [Vector2i.UP, Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT].filter(
			func(way): return chambers.has_point(here + way) and not seen.has(here + way)
		)
		if ways.is_empty():
			trail.pop_back()
			continue
		var way: Vector2i = ways[random.randi() % ways.size()]
		if name == "rooms":
			for door in ways:
				var wall: Vector2i = (here + door.maxi(0)) * pitch
				var along := Vector2i(door.y, door.x).abs() * random.randi_range(1, pitch - 1)
				_fill(Rect2i(wall + along, Vector2i.ONE), 0)
		else:
			_fill(Rect2i(here * pitch + Vector2i.ONE + way, inside), 0)
		seen[here + way] = true
		trail.append(here + way)


func _any_cell(random: RandomNumberGenerator) -> Vector2i:
	return Vector2i(random.randi() % size.x, random.randi() % size.y)


func _fill(rect: Rect2i, value: int):
	rect = rect.intersection(Rect2i(Vector2i.ZERO, size))
	for y in range(rect.position.y, rect.end.y):
		for x in range(rect.position.x, rect.end.x):
			rows[y][x] = value
