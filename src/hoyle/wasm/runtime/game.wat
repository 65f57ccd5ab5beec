;; The full build as Python drives it. A call costs more than a move, so these exports take their
;; arguments from the record at `job` and answer there. One call makes a move, plays the chance
;; after it, and lists the moves of the seat that is then asked. See `_CALL` in stepper.py.

(func (export "begin")
  (call $clear) (call $open) (call $go_on))

;; Makes the move at `move`. For the seat -1, that is chance's outcome.
(func (export "advance") (local $seat i32)
  (call $clear)
  (global.set $work (i64.const 0))
  (if (i32.lt_s (local.tee $seat (i32.load (i32.const {JOB}))) (i32.const 0))
    (then (call $fall (i32.load (i32.const {MOVE}))))
    (else (call $make (local.get $seat) (i32.const {MOVE}))))
  (call $go_on))

;; Makes the ruling at `move`, which its argument follows.
(func (export "rule")
  (drop (call $referee (i32.load (i32.const {MOVE})) (i32.load offset=4 (i32.const {MOVE}))))
  (call $go_on))

(func (export "list")
  (call $clear) (call $list (i32.load (i32.const {JOB}))))

;; Gives the index of the first invariant that is broken, or -1, in the place of the seat.
(func (export "verify")
  (i32.store (i32.const {JOB}) (call $broken_invariant)))

;; Gives how many values `read` wrote, in the place of the seat.
(func (export "report")
  (i32.store (i32.const {JOB}) (call $read)))

;; Plays chance, if the caller asks for that. The output is a `Trace`. The answer is complete
;; before any moves are listed, so that a fault in listing them does not spoil it.
(func $go_on (local $outcome i32) (local $seat i32)
  (global.set $generator (i64.load offset=8 (i32.const {JOB})))
  (block $done (loop $chances
    (br_if $done (i32.eqz (i32.load offset=4 (i32.const {JOB}))))
    (br_if $done (i32.eqz (i32.load (i32.const {CHANCE}))))
    (call $write (i32.const 2))
    (call $write (i32.sub (i32.const 0) (i32.load (i32.const {CHANCE}))))
    (call $write (local.tee $outcome (call $draw)))
    (call $fall (local.get $outcome))
    (br $chances)))
  (i64.store offset=8 (i32.const {JOB}) (global.get $generator))
  (i64.store offset=16 (i32.const {JOB}) (global.get $work))
  (i32.store offset=24 (i32.const {JOB}) (call $written))
  (if (i32.load (i32.const {CHANCE})) (then (return)))
  (if (i32.ge_s (local.tee $seat (call $asked)) (i32.const 0))
    (then (call $list (local.get $seat)))))

;; Leaves a seat's legal moves at `moves`, each padded with zeros. There may be none.
(func $list (param $seat i32) (local $at i32) (local $end i32) (local $unused i32)
  (call $attend (local.get $seat))
  (local.set $end (call $find_legal))
  (local.set $at (i32.const {MOVES}))
  (block $done (loop $moves
    (br_if $done (i32.eq (local.get $at) (local.get $end)))
    (local.set $unused (i32.add (local.get $at)
      (i32.load offset={MOVE_SIZES} (i32.shl (i32.load (local.get $at)) (i32.const 2)))))
    (local.set $at (i32.add (local.get $at) (i32.const {RECORD})))
    (loop $words
      (br_if $moves (i32.eq (local.get $unused) (local.get $at)))
      (i32.store (local.get $unused) (i32.const 0))
      (local.set $unused (i32.add (local.get $unused) (i32.const 4)))
      (br $words))))
  (i32.store offset=28 (i32.const {JOB}) (local.get $seat))
  (i32.store offset=32 (i32.const {JOB}) (local.get $end))
  (i64.store offset=36 (i32.const {JOB}) (global.get $work)))
