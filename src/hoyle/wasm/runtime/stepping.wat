;; Many games side by side. The job gives the address of a row of each of their parts.

;; Begins the next game of the seed's run in the place of each that has nobody to move.
(func (export "restart") (local $game i32)
  (loop $games
    (if (i32.lt_s (i32.load (call $seat_of (local.get $game))) (i32.const 0))
      (then
        (global.set $generator
          (call $for_game (i64.load (i32.const {SEED})) (i64.load (i32.const {FIRST}))))
        (i64.store (i32.const {FIRST}) (i64.add (i64.load (i32.const {FIRST})) (i64.const 1)))
        (call $begin (i32.load (i32.const {STARTS})))
        (call $put_away (local.get $game))))
    (br_if $games
      (i32.lt_u (local.tee $game (i32.add (local.get $game) (i32.const 1)))
        (i32.load (i32.const {GAMES}))))))

;; Makes a move in each game that has a seat to move, and gives -1. If a move is not legal it
;; changes nothing, and gives the first such game.
(func (export "step") (result i32) (local $game i32) (local $seat i32) (local $number i32)
  (loop $games
    (if (i32.ge_s (i32.load (call $seat_of (local.get $game))) (i32.const 0))
      (then
        (local.set $number (call $choice_of (local.get $game)))
        (if (i32.ge_u (local.get $number) (i32.const {MASK_SIZE}))
          (then (return (local.get $game))))
        (if (i32.eqz (i32.load8_u (i32.add (call $mask_of (local.get $game)) (local.get $number))))
          (then (return (local.get $game))))))
    (br_if $games
      (i32.lt_u (local.tee $game (i32.add (local.get $game) (i32.const 1)))
        (i32.load (i32.const {GAMES})))))
  (local.set $game (i32.const 0))
  (loop $games
    (if (i32.ge_s (local.tee $seat (i32.load (call $seat_of (local.get $game)))) (i32.const 0))
      (then
        (call $begin (call $state_of (local.get $game)))
        (global.set $generator (i64.load (call $generator_of (local.get $game))))
        (call $attend (local.get $seat))
        (call $make (local.get $seat) (call $find (call $choice_of (local.get $game))))
        (call $put_away (local.get $game))))
    (br_if $games
      (i32.lt_u (local.tee $game (i32.add (local.get $game) (i32.const 1)))
        (i32.load (i32.const {GAMES})))))
  (i32.const -1))

(func $put_away (param $game i32) (local $seat i32) (local $mask i32) (local $end i32)
  (local.set $mask (call $mask_of (local.get $game)))
  (memory.fill (local.get $mask) (i32.const 0) (i32.const {MASK_SIZE}))
  (if (i32.ge_s (local.tee $seat (call $asked)) (i32.const 0))
    (then
      (call $attend (local.get $seat))
      (local.set $end (call $legal))
      (loop $moves
        (local.set $end (i32.sub (local.get $end) (i32.const {RECORD})))
        (i32.store8 (i32.add (local.get $mask) (call $number (local.get $end))) (i32.const 1))
        (br_if $moves (i32.ne (local.get $end) (i32.const {MOVES}))))))
  (call $scores (i32.add (i32.load (i32.const {RESULTS}))
    (i32.mul (local.get $game) (i32.const {SCORES_SIZE}))))
  (i32.store (call $seat_of (local.get $game)) (local.get $seat))
  (i64.store (call $generator_of (local.get $game)) (global.get $generator))
  (memory.copy (call $state_of (local.get $game)) (i32.const 0) (i32.const {STATE_SIZE}))
  (if (global.get $observations) (then (call $observe (local.get $game) (local.get $seat)))))

;; The address of the legal move that has a number.
(func $find (param $number i32) (result i32) (local $fallback i32) (local $at i32) (local $end i32)
  (loop $kinds
    (local.set $end (call $gather (global.get $decision) (local.get $fallback)))
    (local.set $at (i32.const {MOVES}))
    (block $done (loop $moves
      (br_if $done (i32.eq (local.get $at) (local.get $end)))
      (if (i32.eq (call $number (local.get $at)) (local.get $number))
        (then (if (call $finishable (local.get $at)) (then (return (local.get $at))))))
      (local.set $at (i32.add (local.get $at) (i32.const {RECORD})))
      (br $moves)))
    (br_if $kinds (local.tee $fallback (i32.eqz (local.get $fallback)))))
  (unreachable))

(func $seat_of (param $game i32) (result i32)
  (i32.add (i32.load (i32.const {SEATS})) (i32.shl (local.get $game) (i32.const 2))))
(func $choice_of (param $game i32) (result i32)
  (i32.load (i32.add (i32.load (i32.const {NUMBERS})) (i32.shl (local.get $game) (i32.const 2)))))
(func $generator_of (param $game i32) (result i32)
  (i32.add (i32.load (i32.const {GENERATORS})) (i32.shl (local.get $game) (i32.const 3))))
(func $state_of (param $game i32) (result i32)
  (i32.add (i32.load (i32.const {STATES})) (i32.mul (local.get $game) (i32.const {STATE_SIZE}))))
(func $mask_of (param $game i32) (result i32)
  (i32.add (i32.load (i32.const {MASKS})) (i32.mul (local.get $game) (i32.const {MASK_SIZE}))))

;; Where a value stands among some that ascend.
(func $place (param $value i32) (param $values i32) (param $count i32) (result i32)
  (local $place i32) (local $half i32)
  (loop $halve
    (local.set $half (i32.shr_u (local.get $count) (i32.const 1)))
    (local.set $place (select (i32.add (local.get $place) (local.get $half)) (local.get $place)
      (i32.ge_s (local.get $value) (i32.load (i32.add (local.get $values)
        (i32.shl (i32.add (local.get $place) (local.get $half)) (i32.const 2)))))))
    (br_if $halve
      (i32.gt_u (local.tee $count (i32.sub (local.get $count) (local.get $half))) (i32.const 1))))
  (local.get $place))
