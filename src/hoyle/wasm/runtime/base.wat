;; What every build has: faults, the generator, and the steps of a game. A name in braces is a
;; number that the compiler fills in. Addresses are in bytes.

(global $generator (export "generator") (mut i64) (i64.const 0))
(global $work (mut i64) (i64.const 0))
;; How many times a `Search` has begun.
(global $searches (mut i64) (i64.const 0))
;; The seat whose moves are being listed, and the decision that it owes.
(global $seat (mut i32) (i32.const 0))
(global $decision (mut i32) (i32.const 0))

;; Traps, leaving the fault's index plus 1 where the caller can read it.
(func $fault (param $index i32)
  (call $undo (i32.const {JOURNAL}))
  (i32.store (i32.const {AHEAD}) (i32.const 0))
  (i32.store (i32.const {FAULT}) (i32.add (local.get $index) (i32.const 1)))
  (unreachable))

(func $fault_here (param $kind i32)
  (call $fault
    (i32.add (i32.mul (global.get $decision) (i32.const {FAULTS_PER_DECISION})) (local.get $kind))))

(global $leader (mut i32) (i32.const 0))
(global $lead (mut i64) (i64.const 0))

;; Counts work that has just been spent as a vote for a fault, as `faults.watched_from` lays down,
;; and stops at the leading fault if the work has passed its limit.
(func $vote (param $index i32) (param $units i64)
  (if (i64.le_s (i64.sub (global.get $work) (local.get $units)) (i64.const {WATCHED_WORK}))
    (then (global.set $lead (i64.const 0))))
  (if (i32.eq (local.get $index) (global.get $leader))
    (then (global.set $lead (i64.add (global.get $lead) (local.get $units))))
    (else
      (global.set $lead (i64.sub (global.get $lead) (local.get $units)))
      (if (i64.lt_s (global.get $lead) (i64.const 0))
        (then
          (global.set $leader (local.get $index))
          (global.set $lead (i64.sub (i64.const 0) (global.get $lead)))))))
  (if (i64.gt_s (global.get $work) (i64.const {MOST_WORK}))
    (then (call $fault (global.get $leader)))))

(func $stuck
  (call $fault_here (i32.add (i32.const {STUCK}) (global.get $seat))))

(func $mix (param $bits i64) (result i64)
  (local.set $bits (i64.mul (i64.const {MIX_1})
    (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 30)))))
  (local.set $bits (i64.mul (i64.const {MIX_2})
    (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 27)))))
  (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 31))))

;; The generator's state for one game of a seed's run.
(func $for_game (param $seed i64) (param $index i64) (result i64)
  (call $mix (i64.add (local.get $seed)
    (i64.mul (i64.add (local.get $index) (i64.const 1)) (i64.const {GAMMA})))))

;; It is called for every move, so it has `$mix` written out.
(func $below (param $bound i32) (result i32) (local $bits i64) (local $product i64)
  (if (i32.eq (local.get $bound) (i32.const 1)) (then (return (i32.const 0))))
  (loop $again
    (global.set $generator (local.tee $bits (i64.add (global.get $generator) (i64.const {GAMMA}))))
    (local.set $bits (i64.mul (i64.const {MIX_1})
      (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 30)))))
    (local.set $bits (i64.mul (i64.const {MIX_2})
      (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 27)))))
    (local.set $bits (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 31))))
    (local.set $product
      (i64.mul (i64.shr_u (local.get $bits) (i64.const 32)) (i64.extend_i32_u (local.get $bound))))
    (if (i32.lt_u (i32.wrap_i64 (local.get $product)) (local.get $bound))
      (then (br_if $again (i32.lt_u (i32.wrap_i64 (local.get $product))
        (i32.rem_u (i32.sub (i32.const 0) (local.get $bound)) (local.get $bound)))))))
  (i32.wrap_i64 (i64.shr_u (local.get $product) (i64.const 32))))

;; Every game opens alike, up to its first chance or decision. A build that has no use for the
;; events of the opening plays it once, and keeps its state and the work that it took.
(global $opening (mut i32) (i32.const 0))
(global $opening_work (mut i64) (i64.const -1))

(func $open
  (memory.copy (i32.const 0) (i32.const {INITIAL}) (i32.const {STATE_SIZE}))
  (global.set $work (i64.const 0))
  (global.set $opening (i32.const 1))
  (call $run (i32.const {BEGINNING}) (i32.const 0))
  (global.set $opening (i32.const 0)))

;; Takes up the state at an address, or begins a new game if the address is 0. Chance then falls.
(func $begin (param $start i32)
  (global.set $work (i64.const 0))
  (if (i32.eqz (local.get $start))
    (then
      (if (i32.or (i32.const {COUNTING}) (i64.lt_s (global.get $opening_work) (i64.const 0)))
        (then
          (call $open)
          (memory.copy (i32.const {OPENED}) (i32.const 0) (i32.const {STATE_SIZE}))
          (global.set $opening_work (global.get $work))))
      (global.set $work (global.get $opening_work))
      (local.set $start (i32.const {OPENED}))))
  (memory.copy (i32.const 0) (local.get $start) (i32.const {STATE_SIZE}))
  (if (i32.load (i32.const {CHANCE})) (then (call $fall (i32.const 0)))))

(func $fall (param $outcome i32)
  (call $run (i32.add (i32.load (i32.const {CHANCE})) (i32.const {LAST_OPTION}))
    (local.get $outcome))
  (if (i32.load (i32.const {RESIGNED})) (then (call $go_past_leavers))))

;; The lowest seat that is asked, or -1.
(func $asked (result i32) (local $seats i32)
  (local.set $seats {ASKED_SEATS})
  (select (i32.ctz (local.get $seats)) (i32.const -1) (local.get $seats)))

(func $attend (param $seat i32)
  (global.set $seat (local.get $seat))
  (global.set $decision
    (i32.sub (i32.load offset={ASKED} (i32.shl (local.get $seat) (i32.const 2))) (i32.const 1)))
  (global.set $work (i64.const 0)))

;; Leaves the legal moves of the seat attended to at `moves`, and gives their end. It is a fault if
;; there are none.
(func $legal (result i32) (local $end i32)
  (if (i32.eq (local.tee $end (call $find_legal)) (i32.const {MOVES})) (then (call $stuck)))
  (local.get $end))

(func $find_legal (result i32)
  (local $fallback i32) (local $at i32) (local $end i32) (local $kept i32)
  (loop $kinds
    (local.set $end (call $gather (global.get $decision) (local.get $fallback)))
    (local.set $kept (local.tee $at (i32.const {MOVES})))
    (block $done (loop $moves
      (br_if $done (i32.eq (local.get $at) (local.get $end)))
      (if (call $finishable (local.get $at))
        (then
          {KEEP_MOVE}
          (local.set $kept (i32.add (local.get $kept) (i32.const {RECORD})))))
      (local.set $at (i32.add (local.get $at) (i32.const {RECORD})))
      (br $moves)))
    (if (i32.ne (local.get $kept) (i32.const {MOVES})) (then (return (local.get $kept))))
    (br_if $kinds (local.tee $fallback (i32.eqz (local.get $fallback)))))
  (i32.const {MOVES}))

(func $make (param $seat i32) (param $move i32)
  (global.set $work (i64.const 0))
  (i32.store offset={ASKED} (i32.shl (local.get $seat) (i32.const 2)) (i32.const 0))
  (call $run (i32.load (local.get $move)) (local.get $move))
  (if (i32.load (i32.const {RESIGNED})) (then (call $go_past_leavers))))
