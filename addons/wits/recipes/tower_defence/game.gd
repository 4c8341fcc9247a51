extends Node2D
# The rules: gold, lives, waves and the mouse.

const CREEP := preload("creep.tscn")
const TOWER := preload("tower.tscn")
const PRICE := 10
const WAVES := 5
const WAVE_SIZE := 20

var gold := 60
var lives := 10
var spawned := 0
var towers := {}

@onready var maze := $Maze
@onready var grid: WitsNavGrid2D = $Maze/NavGrid


func _ready() -> void:
	set_process_unhandled_input(false)
	await grid.baked
	set_process_unhandled_input(true)


func _process(_delta: float) -> void:
	var wave := maxi(ceili(float(spawned) / WAVE_SIZE), 1)
	%Hud.show_status("Gold %d     Lives %d     Wave %d of %d" % [gold, lives, wave, WAVES])
	if lives <= 0:
		%Hud.end_game("The castle has fallen")
	elif spawned == WAVES * WAVE_SIZE and not get_tree().has_group("creeps"):
		%Hud.end_game("The castle stands")


func _unhandled_input(event: InputEvent) -> void:
	var mouse := make_input_local(event) as InputEventMouse
	if mouse == null:
		return
	var cell := grid.world_to_cell(mouse.position)
	if mouse.is_pressed() and mouse.button_index == MOUSE_BUTTON_LEFT:
		if cell in towers:
			sell(cell)
		elif gold >= PRICE and maze.can_build(cell):
			build(cell)
	var allowed: bool = cell in towers or (gold >= PRICE and maze.can_build(cell))
	$Cursor.position = grid.cell_to_world(cell) - $Cursor.size / 2.0
	$Cursor.modulate = Color.WHITE if allowed else Color.RED


func build(cell: Vector2i) -> void:
	gold -= PRICE
	towers[cell] = TOWER.instantiate()
	towers[cell].position = grid.cell_to_world(cell)
	add_child(towers[cell])
	maze.close(cell)


func sell(cell: Vector2i) -> void:
	gold += PRICE
	towers[cell].queue_free()
	towers.erase(cell)
	maze.open(cell)


func _on_spawn_timer_timeout() -> void:
	var creep := CREEP.instantiate()
	creep.position = maze.cave
	creep.health = 3.0 + spawned * 0.2
	add_child(creep)
	creep.mover.follow_flow_field(maze.to_castle)
	creep.mover.arrived.connect(_on_creep_arrived.bind(creep))
	creep.died.connect(func() -> void: gold += 2)
	spawned += 1
	$SpawnTimer.start(0.35 if spawned % WAVE_SIZE else 8.0)
	if spawned == WAVES * WAVE_SIZE:
		$SpawnTimer.stop()


func _on_creep_arrived(creep: Node2D) -> void:
	lives -= 1
	creep.queue_free()
