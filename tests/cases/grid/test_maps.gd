extends "res://lib/test_case.gd"
## Whole maps: those of the folder that WITS_MAPS names, and generated ones.

const MapFile := preload("res://lib/grid_map_file.gd")
const MAP := "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"
const QUERIES := "version 1\n0\ttiny.map\t3\t2\t0\t0\t2\t0\t4.0\n"


func test_every_query_gives_its_published_length():
	var maps := MapFile.load_all()
	check(not maps.is_empty(), "WITS_MAPS names a folder without maps")
	for map in maps:
		var grid: WitsGridPathfinder = map.apply(WitsGridPathfinder.new())
		var wrong := []
		for i in map.lengths.size():
			var path := grid.find_path(map.starts[i], map.goals[i])
			# Walking all the cells of every query would take a minute.
			var length: float = MapFile.length_of(path.cells) if i % 20 == 0 else path.cost
			if not path.is_found() or absf(length - map.lengths[i]) > 0.01:
				wrong.append(i)
		check_equal(wrong.slice(0, 5), [], map.name)


func test_generated_maps_give_the_lengths_of_the_engine():
	for map in MapFile.generate_all():
		var ours: WitsGridPathfinder = map.apply(WitsGridPathfinder.new())
		var theirs: AStarGrid2D = map.apply(AStarGrid2D.new())
		for i in 12:
			for grid in [ours, theirs]:
				grid.diagonal_mode = i % 4
			var expected := MapFile.length_of(theirs.get_id_path(map.starts[i], map.goals[i]))
			var length := MapFile.length_of(ours.get_id_path(map.starts[i], map.goals[i]))
			check(expected > 0.0, map.name)
			check_near(length, expected, 0.01, map.name)


func test_map_files_read_the_same_however_they_were_saved():
	var savers := [
		func(text): return text,
		func(text): return "\ufeff" + text.replace("\n", "\r\n"),
		func(text): return "\n" + text.replace("\n", " \n\n").replace("\t", "  "),
		func(text): return text.strip_edges(),
	]
	for saver in savers:
		var map := _read(saver.call(MAP), saver.call(QUERIES))
		check_equal(map.mistake, "")
		check_equal(map.rows, [PackedInt32Array([0, -1, 0]), PackedInt32Array([0, 0, 0])])
		check_equal([map.starts, map.goals], [[Vector2i.ZERO], [Vector2i(2, 0)]])
		check_equal(map.lengths, PackedFloat64Array([4.0]))


func test_a_damaged_map_file_names_the_cause():
	check("row 0 has 2 cells" in _read(MAP.replace(".@.", ".@"), QUERIES).mistake)
	check('holds "#"' in _read(MAP.replace("@", "#"), QUERIES).mistake)
	check("five numbers" in _read(MAP, QUERIES.replace("4.0", "4,0")).mistake)


func _read(cells: String, queries: String) -> MapFile:
	var folder := DirAccess.create_temp("wits_maps")
	var path := folder.get_current_dir().path_join("tiny.map")
	FileAccess.open(path, FileAccess.WRITE).store_string(cells)
	FileAccess.open(path + ".scen", FileAccess.WRITE).store_string(queries)
	return MapFile.read(path, path + ".scen")
