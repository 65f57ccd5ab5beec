;; The full build as Python drives it. A call costs as much as many moves, so these exports take
;; their arguments from the record at `job` and answer there, and one call makes a move and plays
;; the chance after it. The record is `_CALL` in stepper.py.

;; Lists a seat's legal moves, each padded with zeros. There may be none.
(func (export "list") (local $at i32) (local $end i32) (local $word i32) (local $arguments i32)
  (call $clear)
  (call $attend (i32.load (i32.const {JOB})))
  (local.set $end (call $find_legal))
  (local.set $at (i32.const {MOVES}))
  (block $done (loop $moves
    (br_if $done (i32.eq (local.get $at) (local.get $end)))
    (local.set $arguments
      (i32.load offset={ARITIES} (i32.shl (i32.load (local.get $at)) (i32.const 2))))
    (local.set $word (i32.const 0))
    (loop $words
      (call $write (select (i32.load (local.get $at)) (i32.const 0)
        (i32.le_u (local.get $word) (local.get $arguments))))
      (local.set $at (i32.add (local.get $at) (i32.const 4)))
      (br_if $words (i32.lt_u (local.tee $word (i32.add (local.get $word) (i32.const 1)))
        (i32.shr_u (i32.const {RECORD}) (i32.const 2)))))
    (br $moves)))
  (call $answer))

(func (export "begin")
  (call $clear) (call $open) (call $settle))

;; Makes the move at `move`. For the seat -1, that is chance's outcome.
(func (export "advance") (local $seat i32)
  (call $clear)
  (global.set $work (i64.const 0))
  (if (i32.lt_s (local.tee $seat (i32.load (i32.const {JOB}))) (i32.const 0))
    (then (call $fall (i32.load (i32.const {MOVE}))))
    (else (call $make (local.get $seat) (i32.const {MOVE}))))
  (call $settle))

;; Plays chance, if the caller asks for that. Among the events, each outcome is two integers: minus
;; the `CHANCE` slot, and how it fell.
(func $settle (local $outcome i32)
  (global.set $generator (i64.load offset=8 (i32.const {JOB})))
  (block $done (loop $chances
    (br_if $done (i32.eqz (i32.load offset=4 (i32.const {JOB}))))
    (br_if $done (i32.eqz (i32.load (i32.const {CHANCE}))))
    (call $write (i32.sub (i32.const 0) (i32.load (i32.const {CHANCE}))))
    (call $write (local.tee $outcome (call $draw)))
    (call $fall (local.get $outcome))
    (br $chances)))
  (i64.store offset=8 (i32.const {JOB}) (global.get $generator))
  (call $answer))

(func $answer
  (i32.store (i32.const {JOB}) (call $written))
  (i64.store offset=16 (i32.const {JOB}) (global.get $work)))
