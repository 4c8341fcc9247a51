extends WitsAction
## Throws a bomb at the place where the agent last saw its target.

const BOMB := preload("../combat/bomb.tscn")

var agent: Npc


func run() -> void:
	agent.model.play(&"strike")
	var bomb: Bomb = Effect.spawn(BOMB, agent)
	bomb.hurl(agent.seen_at, agent)
