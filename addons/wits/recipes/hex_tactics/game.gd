extends Node2D
# The rules: the knight takes a turn at each click, and then every orc takes one.

const MOVE_TILE := Vector2i(6, 0)

var turn := 0
var is_your_turn := false

@onready var grid: WitsNavGrid2D = $NavGrid
@onready var knight := $Knight


func _ready() -> void:
	$Fog.cover($Tiles.get_used_cells())
	await grid.baked
	for cell: Vector2i in $Tiles.get_used_cells():
		grid.set_cell_opaque(cell, $Tiles.get_cell_tile_data(cell).get_custom_data("opaque"))
	$Fog.reveal(knight.get_view())
	begin_turn()


func _process(_delta: float) -> void:
	%Hud.show_status("Turn %d     Health %d" % [turn, knight.health])
	for orc: Node2D in get_tree().get_nodes_in_group("orcs"):
		orc.visible = turn > 0 and not $Fog.hides(orc.cell)


func _unhandled_input(event: InputEvent) -> void:
	var click := make_input_local(event) as InputEventMouseButton
	if is_your_turn and click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		play_turn(grid.world_to_cell(click.position))


func begin_turn() -> void:
	turn += 1
	is_your_turn = true
	for cell: Vector2i in knight.get_moves():
		if not $Fog.hides(cell):
			$Moves.set_cell(cell, 0, MOVE_TILE)


func play_turn(clicked: Vector2i) -> void:
	if not grid.has_cell(clicked):
		return
	is_your_turn = false
	$Moves.clear()
	var foe: Node2D = null
	for orc: Node2D in get_tree().get_nodes_in_group("orcs"):
		if orc.visible and orc.cell == clicked:
			foe = orc
	await knight.advance(clicked, foe)
	if foe and foe.health <= 0.0:
		foe.free()
	if knight.cell == grid.world_to_cell($Tower.position):
		%Hud.end_game("You found the tower")
		return
	for orc: Node2D in get_tree().get_nodes_in_group("orcs"):
		await orc.take_turn(knight)
	if knight.health <= 0.0:
		%Hud.end_game("The knight has fallen")
	else:
		begin_turn()


func _on_knight_cell_reached(_cell: Vector2i) -> void:
	$Fog.reveal(knight.get_view())
