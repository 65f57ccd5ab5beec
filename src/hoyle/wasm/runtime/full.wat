;; One game, for a front end. An export that has more than a number to give writes integers of 32
;; bits at `heap`, growing the memory if it must, and gives how many it wrote.

(global $output (mut i32) (i32.const {HEAP}))
(global $record (mut i32) (i32.const 0))

(func (export "seed") (param $seed i64) (param $index i64)
  (global.set $generator (call $for_game (local.get $seed) (local.get $index))))

(func (export "start") (result i32)
  (call $clear) (call $open) (call $written))

(func (export "legal") (param $seat i32) (result i32) (local $at i32) (local $end i32)
  (call $clear)
  (call $attend (local.get $seat))
  (local.set $end (call $legal))
  (local.set $at (i32.const {MOVES}))
  (loop $words
    (call $write (i32.load (local.get $at)))
    (br_if $words
      (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $end))))
  (call $written))

(func (export "play") (param $seat i32) (result i32)
  (call $clear) (call $make (local.get $seat) (i32.const {MOVE})) (call $written))

;; Makes a referee's ruling. Chance may be due before it, and after it.
(func $referee (export "referee") (param $ruling i32) (param $argument i32) (result i32)
  (call $clear)
  (global.set $work (i64.const 0))
  (i32.store (i32.const {ARGUMENT}) (local.get $argument))
  (call $run (i32.add (i32.const {FIRST_RULING}) (local.get $ruling)) (i32.const 0))
  (if (i32.load (i32.const {RESIGNED})) (then (call $go_past_leavers)))
  (call $written))

;; Listing them is no part of the move that chance follows, whose work so far is kept.
(func (export "outcomes") (result i32) (local $spent i64)
  (local.set $spent (global.get $work))
  (call $clear) (global.set $work (i64.const 0)) (call $outcomes)
  (global.set $work (local.get $spent))
  (call $written))

(func (export "draw") (result i32)
  (call $draw))

;; An outcome that `draw` gave is part of the move before it. One given by hand is a move itself.
(func (export "fall") (param $outcome i32) (param $by_hand i32) (result i32)
  (call $clear)
  (if (local.get $by_hand) (then (global.set $work (i64.const 0))))
  (call $fall (local.get $outcome))
  (call $written))

(func (export "score") (param $seat i32) (result i32)
  (call $scores (i32.const {HEAP}))
  (i32.load offset={HEAP} (i32.shl (local.get $seat) (i32.const 3))))

;; The values of a reading. Its index and its arguments are at `move`.
(func $read (export "read") (result i32)
  (call $clear) (global.set $work (i64.const 0)) (call $reading) (call $written))

(func (export "why_not") (param $seat i32) (result i32)
  (call $clear)
  (call $attend (local.get $seat))
  (global.set $furthest (i32.const -1))
  (global.set $tried (i32.const 0))
  (if (call $allowed) (then (call $clear)))
  (call $written))

(func $clear
  (i32.store (i32.const {FAULT}) (i32.const 0))
  (global.set $explaining (i32.const 0))
  (global.set $output (i32.const {HEAP})))

(func $written (result i32)
  (i32.shr_u (i32.sub (global.get $output) (i32.const {HEAP})) (i32.const 2)))

(func $write (param $word i32)
  (if (i32.eq (i32.shr_u (global.get $output) (i32.const 16)) (memory.size))
    (then (drop (memory.grow (i32.const 4)))))
  (i32.store (global.get $output) (local.get $word))
  (global.set $output (i32.add (global.get $output) (i32.const 4))))

;; An event's record opens with the count of the integers that follow in it.
(func $open_record
  (global.set $record (global.get $output))
  (call $write (i32.const 0)))

(func $close_record
  (i32.store (global.get $record) (i32.sub
    (i32.shr_u (i32.sub (global.get $output) (global.get $record)) (i32.const 2)) (i32.const 1))))

;; The search for an objection: how far the best attempt got, and how many there have been.
(global $furthest (mut i32) (i32.const 0))
(global $tried (mut i32) (i32.const 0))
(global $explaining (mut i32) (i32.const 0))

(func $is_furthest (param $depth i32) (result i32)
  (if (i32.le_s (local.get $depth) (global.get $furthest)) (then (return (i32.const 0))))
  (global.set $furthest (local.get $depth))
  (i32.const 1))

(func $tried_enough (result i32)
  (i32.gt_u (global.get $tried) (i32.const 20000))
  (global.set $tried (i32.add (global.get $tried) (i32.const 1))))

(func $object (param $refusal i32) (param $lacking i32)
  (global.set $output (i32.const {HEAP}))
  (call $write (local.get $refusal))
  (call $write (local.get $lacking)))

;; Follows a move that cannot be finished to its dead end.
(func $explain (param $move i32)
  (global.set $explaining (i32.const 1))
  (global.set $work (i64.const 0))
  (drop (call $finishable (local.get $move)))
  (global.set $explaining (i32.const 0)))

;; Follows the first candidate of a decision, and says whether there was one.
(func $follow_first (param $decision i32) (result i32)
  (call $try_asking (i32.add (local.get $decision) (i32.const 1)))
  (global.set $work (i64.const 0))
  (if (i32.eq (call $gather (local.get $decision) (i32.const 0)) (i32.const {MOVES}))
    (then (if (i32.eq (call $gather (local.get $decision) (i32.const 1)) (i32.const {MOVES}))
      (then (return (i32.const 0))))))
  (drop (call $finishable (i32.const {MOVES})))
  (i32.const 1))
