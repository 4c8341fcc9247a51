//! Ending jams: when a mover goes first, lets others try, or passes through them.

use super::Role;
use crate::movement::crowd::{Passage, Rank, Tier};
use crate::movement::{Motor, Status, Tick};

/// Seconds that the first in a jam may be held, and that it then lets others try.
const PATIENCE_AS_FIRST: f32 = 0.6;
const TURN_OF_OTHERS: f32 = 1.5;
/// Seconds lost in traffic after which it goes before all who have not waited as long.
const PATIENCE_IN_TRAFFIC: f32 = 12.0;
/// The lost seconds that it forgets in each second in which it gets on.
const FORGETTING: f32 = 0.3;
/// Seconds that it fails to give way before it breaks out, and that it then goes before all.
const PATIENCE_IN_A_CORNER: f32 = 0.4;
const BREAKOUT_TIME: f32 = 2.0;
/// Seconds after a breakout in which it gives way by backing off, and not by stepping aside.
const RETREAT_TIME: f32 = 8.0;
/// A turn to go first, or to give way, lasts this many seconds longer than it is being used.
const END_OF_TURN: f32 = 0.5;
/// Seconds that a body is held by one who stands before it tries the other way round.
const PATIENCE_WHEN_WEDGED: f32 = 0.8;
/// A plain node passes through those who stand as a last resort: after this many seconds when they
/// leave no way round, when nothing around it moves, and when it moves but gets no nearer.
const PATIENCE_BEFORE_SQUEEZING: f32 = 0.7;
const PATIENCE_WHEN_BLOCKED: f32 = 1.6;
const LONGEST_DELAY: f32 = 14.0;
/// Seconds after it was last pushed from its place in which it still yields to everyone.
const COURTESY: f32 = 1.0;

/// A plain node passes through those who come the other way once it would be stuck with this
/// `stuck_time`. A queue that moves, however long, does not count as that.
const DEADLOCK: f32 = 5.0;

/// A queue whose first has been held for this many seconds does not move.
const STALLED: f32 = 0.4;

impl Motor {
    #[inline]
    pub(super) fn change_mood(&mut self, passage: &Passage, role: Role, tick: &Tick) {
        let (me, headway) = (&mut self.avoidance, &mut self.headway);
        me.failed_for -= tick.delta;
        me.courteous_for -= tick.delta;
        me.squeeze_for -= tick.delta;
        me.deadlocked_for -= tick.delta;
        me.retreats_for -= tick.delta;
        if !tick.solid && !role.is_resting && passage.is_behind_walker && headway.is_stuck(DEADLOCK)
        {
            me.deadlocked_for = 0.4;
        }
        if let Some(held_for) = passage.queue_held_for {
            headway.blocked_for = headway.blocked_for.min(held_for + tick.delta);
            if held_for < STALLED {
                headway.wait_in_queue(tick.delta);
            }
        }
        if passage.pushed.is_some()
            && passage.waits_for_stranger
            && (role.is_resting || me.courteous_for > 0.0)
        {
            me.courteous_for = COURTESY;
        }
        let is_first = passage.queue_held_for.is_none() && passage.is_behind_walker;
        let is_held = headway.held_for > 0.25;
        me.first_for = if is_held {
            me.first_for + f32::from(is_first) * tick.delta
        } else {
            0.0
        };
        if me.first_for > PATIENCE_AS_FIRST {
            (me.failed_for, me.breaks_out_for) = (TURN_OF_OTHERS, 0.0);
            me.first_for = 0.0;
            me.outlook.detour.change_side();
        }
        let is_wedged = tick.solid && is_held && passage.is_behind_stander;
        me.wedged_for = if is_wedged {
            me.wedged_for + tick.delta
        } else {
            0.0
        };
        if me.wedged_for > PATIENCE_WHEN_WEDGED {
            me.wedged_for = 0.0;
            me.outlook.detour.try_other_side();
        }
        me.breaks_out_for -= tick.delta;
        // A turn that ended half way would leave both sides in the passage, to begin again.
        if !is_held && passage.is_behind_walker && me.breaks_out_for > 0.0 {
            me.breaks_out_for = me.breaks_out_for.max(END_OF_TURN);
        }
        if !is_held && passage.pushed.is_some() && me.failed_for > 0.0 {
            me.failed_for = me.failed_for.max(END_OF_TURN);
        }
        let is_stalled = passage.queue_held_for.is_some_and(|it| it > STALLED);
        let change = if passage.is_cornered && is_held && is_stalled {
            1.0
        } else {
            -0.5
        };
        me.cornered_for = (me.cornered_for + change * tick.delta).max(0.0);
        if me.cornered_for > PATIENCE_IN_A_CORNER {
            (me.cornered_for, me.breaks_out_for) = (0.0, BREAKOUT_TIME);
            me.retreats_for = RETREAT_TIME;
        }
        let is_slow = passage.waits_for_stranger && headway.no_gain_for > 0.25;
        let change = if is_slow { 1.0 } else { -FORGETTING };
        me.delay = (me.delay + change * tick.delta).max(0.0);
        if me.delay > PATIENCE_IN_TRAFFIC {
            // With a second in hand, it stays so for the first steps that it wins.
            let most = PATIENCE_IN_TRAFFIC + 1.0;
            me.delay = if me.impatient_for == 0.0 {
                most
            } else {
                me.delay.min(most)
            };
            me.impatient_for += tick.delta;
        } else {
            me.impatient_for = 0.0;
        }
        if !tick.solid && !role.is_resting && passage.is_behind_stander {
            let patience = match me.outlook.detour.is_shut {
                true => PATIENCE_BEFORE_SQUEEZING,
                false => PATIENCE_WHEN_BLOCKED,
            };
            let has_waited = headway.blocked_for > patience || headway.no_gain_for > LONGEST_DELAY;
            if has_waited || me.squeeze_for > 0.0 {
                me.squeeze_for = 0.2;
            }
        }
        me.turn = me.distance_left.min(passage.turn.unwrap_or(f32::INFINITY));
        let (tier, distance) = if role.is_resting || me.courteous_for > 0.0 {
            (Tier::Resting, me.distance_left)
        } else if me.breaks_out_for > 0.0 {
            (Tier::Cornered, me.distance_left)
        } else if me.failed_for > 0.0 {
            // Among those who are stuck, too, the one who has just failed comes last.
            let scale = if self.status == Status::Stuck {
                1e9
            } else {
                1.0
            };
            (Tier::Failed, me.failed_for * scale)
        } else if me.impatient_for > 0.0 {
            (Tier::Impatient, me.impatient_for.recip())
        } else if self.status == Status::Stuck {
            (Tier::Failed, me.distance_left + TURN_OF_OTHERS)
        } else {
            (Tier::Walking, me.turn)
        };
        me.own_rank = Rank::new(tier, distance, self.id);
    }
}
