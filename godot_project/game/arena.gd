class_name Arena
extends Node3D
## One round of the game: it is won when no enemy is left, and lost when the player falls.

signal ended(won: bool)
signal restarted(next: Arena)

## The bot wins in little more than half this time, unless it is wedged somewhere.
const BOT_GIVES_UP_AFTER := 300.0

## Lets the bot play. The user argument --autoplay does the same.
@export var autoplay := false
## The same seed makes the bot play the same rounds.
@export var autoplay_seed := 1

var round_number := 1
var _seconds := 0.0
var _is_over := false

@onready var player: Player = $Actors/Player
@onready var _hud: Hud = $Hud
@onready var _menu: Menu = $Menu


func _enter_tree() -> void:
	if round_number == 1 and "--autoplay" in OS.get_cmdline_user_args():
		autoplay = true
	if autoplay:
		seed(autoplay_seed * 1000 + round_number)


func _ready() -> void:
	var idle_hands: Node = $Actors/Player/Controls if autoplay else $Bot
	idle_hands.process_mode = Node.PROCESS_MODE_DISABLED
	for enemy: Fighter in get_tree().get_nodes_in_group(&"enemies"):
		enemy.died.connect(_count_enemies)
	_count_enemies()
	if round_number == 1 and not autoplay:
		_menu.open("Wits", "Seven kinds of enemy hold this keep.\nOutwit them all.", "Play")


func _physics_process(delta: float) -> void:
	_seconds += delta
	if autoplay and _seconds > BOT_GIVES_UP_AFTER:
		_end(false)


## Swaps this arena for a fresh one.
func restart(with_bot: bool) -> Arena:
	var next: Arena = load(scene_file_path).instantiate()
	next.autoplay = with_bot
	next.autoplay_seed = autoplay_seed
	next.round_number = round_number + 1
	var parent := get_parent()
	var was_current := get_tree().current_scene == self
	parent.remove_child(self)
	parent.add_child(next)
	if was_current:
		next.get_tree().current_scene = next
	restarted.emit(next)
	queue_free()
	return next


func save_game() -> void:
	if _is_over:
		return
	if SaveGame.write(self):
		_hud.announce("Saved", "F9 comes back to this moment.")
	else:
		_hud.announce("Not saved", "The file cannot be written.")


func load_game() -> void:
	var save := SaveGame.read()
	if save.is_empty():
		_hud.announce("Not loaded", "The save cannot be read.")
		return
	var next := restart(false)
	SaveGame.restore(next, save)
	next._count_enemies()


func to_save() -> Dictionary:
	return {"seconds": _seconds}


func from_save(save: Dictionary) -> void:
	_seconds = save.seconds


func _count_enemies() -> void:
	var count := get_tree().get_node_count_in_group(&"enemies")
	_hud.show_enemies(count)
	if count == 0:
		_end(true)


func _end(won: bool) -> void:
	if not _is_over:
		_is_over = true
		ended.emit(won)
		create_tween().tween_callback(_show_result.bind(won)).set_delay(1.5)


func _show_result(won: bool) -> void:
	if autoplay:
		restart.call_deferred(true)
	elif won:
		_menu.open("Victory", "The keep is yours, in %d seconds." % _seconds)
	else:
		_menu.open(
			"Outwitted", "Red ground is about to hurt.\nNothing can touch you while you dash."
		)
