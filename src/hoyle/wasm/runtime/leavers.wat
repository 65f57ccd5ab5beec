;; Plays on until no seat that has resigned is asked, as core/refereeing.py lays down.

(func $go_past_leavers (local $seat i32)
  (loop $again
    (if (i32.or (i32.load (i32.const {OVER})) (i32.load (i32.const {CHANCE}))) (then (return)))
    (if (i32.load (i32.const {UNSETTLED}))
      (then (call $run (i32.const {SETTLE}) (i32.const 0)) (br $again)))
    (local.set $seat (i32.const 0))
    (loop $seats
      (if (i32.load offset={ASKED} (i32.shl (local.get $seat) (i32.const 2)))
        (then (br_if $again (call $go_past (local.get $seat)))))
      (br_if $seats
        (i32.lt_u (local.tee $seat (i32.add (local.get $seat) (i32.const 1)))
          (i32.const {SEAT_COUNT}))))))

;; If a seat that is asked is not to be waited for, plays on and gives 1.
(func $go_past (param $seat i32) (result i32)
  (local $spent i64) (local $gone i32) (local $way_out i32) (local $is_own i32) (local $last i32)
  (local.set $spent (global.get $work))
  (call $attend (local.get $seat))
  (local.set $gone
    (i32.and (i32.shr_u (i32.load (i32.const {RESIGNED})) (local.get $seat)) (i32.const 1)))
  (local.set $way_out
    (i32.load offset={DECISION_FORFEITS} (i32.shl (global.get $decision) (i32.const 2))))
  (local.set $is_own (i32.or (i32.ne (local.get $way_out) (i32.const 0))
    (i32.eq (i32.load (i32.const {MOVER}))
      (i32.load offset={SEAT_THINGS} (i32.shl (local.get $seat) (i32.const 2))))))
  (if (i32.and (i32.eqz (local.get $way_out)) (i32.ne (i32.load (i32.const {MOVER})) (i32.const 0)))
    (then (local.set $way_out (i32.load offset={TURN_FORFEITS}
      (i32.shl (i32.load (i32.const {LATEST_TURN})) (i32.const 2))))))
  ;; The address of the last legal move, or 0 if none is to be made.
  (if (i32.eqz (i32.and (local.get $gone) (local.get $is_own)))
    (then (local.set $last (select
      (i32.sub (local.tee $last (call $find_legal)) (i32.const {RECORD})) (i32.const 0)
      (i32.ne (local.get $last) (i32.const {MOVES}))))))
  (global.set $work (local.get $spent))
  (if (i32.eqz (select (local.get $gone) (local.get $way_out) (local.get $last)))
    (then (return (i32.const 0))))
  (global.set $work (i64.add (global.get $work) (i64.const {LEAVER_WORK})))
  (if (i64.gt_s (global.get $work) (i64.const {MOST_WORK}))
    (then (call $fault_here (i32.const {ABANDONED}))))
  (i32.store offset={ASKED} (i32.shl (local.get $seat) (i32.const 2)) (i32.const 0))
  (call $run
    (select (i32.load (local.get $last)) (local.get $way_out) (local.get $last)) (local.get $last))
  (i32.const 1))
