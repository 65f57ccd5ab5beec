;; The ISMCTS of `tree.py`, step for step, to be added to a module that plays random games. A name in
;; braces is a number that `compiled.py` fills in.
;;
;; Edges lie in an open hash table. Each has its key at 0, its total at 8, its visits at 16, its
;; availability at 20, its proof at 24, and at 28 the number of its tree, so that a new tree needs
;; no clearing. For each option, a table has its action, its number of arguments, and the bits of the
;; secret ones.

(global $chosen (mut i32) (i32.const 0))

;; After a fault, another call goes on with the next playout.
(func (export "search") (local $begun i32)
  (block $done (loop $again
    (br_if $done (i32.ge_s (local.tee $begun (i32.load (i32.const {BEGUN}))) (i32.load (i32.const {PLAYOUTS}))))
    (br_if $done (i32.load offset=24 (i32.const {ROOT_EDGE})))
    (i32.store (i32.const {BEGUN}) (i32.add (local.get $begun) (i32.const 1)))
    (call $tree_playout
      (i32.add (i32.load (i32.const {ITERATIONS})) (i32.div_u (local.get $begun) (i32.load (i32.const {WIDTH}))))
      (i64.load offset={ROOT_MOVES}
        (i32.shl (i32.rem_u (local.get $begun) (i32.load (i32.const {WIDTH}))) (i32.const 3))))
    (br $again))))

(func $tree_playout (param $iteration i32) (param $root_move i64)
  (local $world i32) (local $baseline i32) (local $me i32) (local $seat i32) (local $last i32)
  (local $made i32) (local $depth i32) (local $proof i32) (local $in_tree i32) (local $adversarial i32)
  (local $first_turn i32) (local $end i32) (local $move i32) (local $edge i32) (local $parent i32)
  (local $at i32) (local $this_turn i32) (local $early i32)
  (local $midway f64) (local $reward f64)
  (local.set $world (i32.rem_u (local.get $iteration) (i32.load (i32.const {WORLD_COUNT}))))
  (global.set $generator
    (call $for_game (i64.load (i32.const {SEED})) (i64.extend_i32_u (local.get $iteration))))
  (call $begin
    (i32.add (i32.const {WORLDS}) (i32.mul (local.get $world) (i32.const {STATE_SIZE}))))
  (local.set $baseline (i32.add (i32.const {BASELINES}) (i32.mul (local.get $world) (i32.const {ROW}))))
  (if (i32.eq (local.get $world) (local.get $iteration))
    (then (if (i32.load (i32.const {ESTIMATING}))
      (then (call $estimates (local.get $baseline)))
      (else (memory.fill (local.get $baseline) (i32.const 0) (i32.const {ROW}))))))
  (loop $seats
    (i64.store offset={KEYS} (local.get $at) (i64.const {ROOT}))
    (br_if $seats (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const {ROW}))))
  (local.set $last (local.tee $me (i32.load (i32.const {SEAT}))))
  (local.set $adversarial (i32.load (i32.const {ADVERSARIAL})))
  (local.set $first_turn (local.tee $this_turn (i32.load (i32.const {TURN}))))
  (local.set $in_tree (i32.const 1))
  (local.set $parent (i32.const {ROOT_EDGE}))

  (block $stopped (loop $decisions
    (br_if $stopped (i32.load (i32.const {OVER})))
    (br_if $stopped (i32.ge_s (local.get $made) (i32.load (i32.const {DECISIONS}))))
    (br_if $stopped (i32.ge_s (i32.sub (i32.load (i32.const {TURN})) (local.get $first_turn))
      (select (i32.load (i32.const {TURNS})) (i32.const 1) (i32.load (i32.const {TURNS})))))
    (local.set $seat (local.get $me))
    (if (i32.eqz (i32.load offset={ASKED} (i32.shl (local.get $me) (i32.const 2))))
      (then
        (br_if $stopped (i32.eqz (i32.load (i32.const {TURNS}))))
        (br_if $stopped (i32.lt_s (local.tee $seat (call $asked)) (i32.const 0)))))
    (if (i32.and (i32.ne (i32.load (i32.const {TURN})) (local.get $this_turn)) (i32.eqz (local.get $adversarial)))
      (then
        (global.set $generator (call $for_game
          (i64.add (i64.load (i32.const {SEED}))
            (i64.extend_i32_u (local.tee $this_turn (i32.load (i32.const {TURN})))))
          (i64.extend_i32_u (local.get $iteration))))
        (if (i32.eqz (local.get $early))
          (then
            (call $rewards (local.get $baseline) (i32.const 0) (local.get $made))
            (local.set $midway (f64.load offset={REWARDS} (i32.shl (local.get $me) (i32.const 3))))
            (local.set $early (i32.add (i32.const {PATH}) (i32.shl (local.get $depth) (i32.const 3))))))))
    (call $attend (local.get $seat))
    (if (i32.and
        (i32.and (local.get $in_tree) (i32.lt_u (local.get $depth) (i32.const {MAX_DEPTH})))
        (i32.or (local.get $adversarial) (i32.eq (local.get $seat) (local.get $me))))
      (then
        (local.set $at (i32.add (i32.const {KEYS}) (i32.shl (local.get $seat) (i32.const 3))))
        (if (i32.and (i32.ne (local.get $seat) (local.get $last)) (i32.eqz (local.get $adversarial)))
          (then (i64.store (local.get $at) (call $extend_key (i64.const {ROOT}) (i32.const 0)))))
        (local.set $edge
          (call $select (i64.load (local.get $at)) (local.tee $end (call $legal)) (local.get $parent)
            (local.get $iteration) (select (i64.const {ANY}) (local.get $root_move) (local.get $made))))
        (local.set $move (global.get $chosen))
        (br_if $stopped (local.tee $proof (i32.load offset=24 (local.get $parent))))
        (local.set $in_tree (i32.const 0))
        (if (local.get $edge)
          (then
            (local.set $at (i32.shl (local.get $depth) (i32.const 3)))
            (i32.store offset={PATH} (local.get $at) (local.tee $parent (local.get $edge)))
            (i32.store offset={PATH} (i32.add (local.get $at) (i32.const 4)) (local.get $seat))
            (local.set $depth (i32.add (local.get $depth) (i32.const 1)))
            (br_if $stopped (local.tee $proof (i32.load offset=24 (local.get $edge))))
            (local.set $in_tree (i32.or
              (i32.or (i32.ne (i32.load offset=16 (local.get $edge)) (i32.const 0)) (i32.eqz (local.get $adversarial)))
              (i32.eq (local.get $end) (i32.add (i32.const {MOVES}) (i32.const {RECORD})))))
            (call $advance_keys (local.get $move)))))
      (else (local.set $move (call $any_move))))
    (call $make (local.tee $last (local.get $seat)) (local.get $move))
    (local.set $made (i32.add (local.get $made) (i32.const 1)))
    (br $decisions)))

  (if (i32.load (i32.const {OVER}))
    (then
      (local.set $proof (i32.add (i32.const 1) (select (i32.const {NO_SEAT}) (i32.load (i32.const {WINNERS}))
        (i32.eq (i32.load (i32.const {RESULT})) (i32.const {LOST})))))
      (if (i32.and (i32.load (i32.const {PROVING})) (i32.eq (local.get $depth) (local.get $made)))
        (then (i32.store offset=24 (local.get $parent) (local.get $proof))))))
  (call $rewards (local.get $baseline) (local.get $proof) (local.get $made))
  (i32.store (i32.const {FINISHED})
    (i32.add (i32.load (i32.const {FINISHED})) (i32.ne (local.get $proof) (i32.const 0))))
  (local.set $at (i32.add (i32.const {PATH}) (i32.shl
    (i32.and (i64.ne (local.get $root_move) (i64.const {ANY})) (i32.eqz (i32.load (i32.const {EXPLOITING}))))
    (i32.const 3))))
  (block $done (loop $edges
    (br_if $done (i32.ge_u (local.get $at) (i32.add (i32.const {PATH}) (i32.shl (local.get $depth) (i32.const 3)))))
    (local.set $edge (i32.load (local.get $at)))
    (i32.store offset=16 (local.get $edge) (i32.add (i32.load offset=16 (local.get $edge)) (i32.const 1)))
    (local.set $reward (f64.load offset={REWARDS} (i32.shl (i32.load offset=4 (local.get $at)) (i32.const 3))))
    (if (local.get $early)
      (then (local.set $reward (if (result f64) (i32.lt_u (local.get $at) (local.get $early))
        (then (f64.add (local.get $midway)
          (f64.mul (f64.const {DISCOUNT}) (f64.sub (local.get $reward) (local.get $midway)))))
        (else (f64.add (f64.const 0.5) (f64.sub (local.get $reward) (local.get $midway))))))))
    (f64.store offset=8 (local.get $edge) (f64.add (f64.load offset=8 (local.get $edge)) (local.get $reward)))
    (local.set $at (i32.add (local.get $at) (i32.const 8)))
    (br $edges))))

;; Selects by UCB among the legal moves, which stop at `$end`. Leaves the move in `$chosen`, and gives its
;; edge, or 0 if the tree is full.
(func $select (param $node i64) (param $end i32) (param $parent i32) (param $iteration i32) (param $wanted i64)
  (result i32)
  (local $start i32) (local $move i32) (local $key i64) (local $edge i32) (local $proof i32)
  (local $value f64) (local $visits f64) (local $availability i32) (local $unproved i32) (local $settled i32)
  (local $best f64) (local $best_key i64) (local $best_edge i32)
  (local.set $best (f64.const -1))
  (local.set $move (local.tee $start (i32.add (i32.const {MOVES}) (i32.mul (i32.const {RECORD})
    (i32.rem_u (i32.wrap_i64 (call $extend_key (local.get $node) (local.get $iteration)))
      (i32.div_u (i32.sub (local.get $end) (i32.const {MOVES})) (i32.const {RECORD})))))))
  (loop $moves
    (local.set $edge
      (call $probe_edge (local.tee $key (call $key (local.get $node) (local.get $move) (i32.const 0)))))
    (local.set $value (f64.load (i32.const {URGENCY})))
    (block $valued
      (if (i32.eq (i32.load offset=28 (local.get $edge)) (i32.load (i32.const {TREE})))
        (then
          (if (local.tee $proof (i32.load offset=24 (local.get $edge)))
            (then
              (if (call $wins (local.get $proof) (global.get $seat))
                (then (i32.store offset=24 (local.get $parent) (local.get $proof)) (return (local.get $edge))))
              (if (i32.ne (local.get $settled) (i32.const 1)) (then (local.set $settled (local.get $proof))))
              (local.set $value (select (f64.const 0.5) (f64.const 0) (i32.eq (local.get $proof) (i32.const 1))))
              (br $valued)))
          (if (i32.load offset=16 (local.get $edge))
            (then
              (local.set $visits (f64.convert_i32_s (i32.load offset=16 (local.get $edge))))
              (i32.store offset=20 (local.get $edge)
                (local.tee $availability (i32.add (i32.load offset=20 (local.get $edge)) (i32.const 1))))
              (local.set $value (f64.add (f64.div (f64.load offset=8 (local.get $edge)) (local.get $visits))
                (f64.mul (f64.load (i32.const {EXPLORATION})) (f64.sqrt (f64.div
                  (f64.convert_i32_s (i32.sub (i32.const 32) (i32.clz (local.get $availability))))
                  (local.get $visits))))))))))
      (local.set $unproved (i32.const 1)))
    (if (i64.eq (local.get $key) (local.get $wanted)) (then (local.set $value (f64.const 2e9))))
    (if (f64.gt (local.get $value) (local.get $best))
      (then
        (local.set $best (local.get $value))
        (local.set $best_key (local.get $key))
        (local.set $best_edge (local.get $edge))
        (global.set $chosen (local.get $move))))
    (local.set $move (i32.add (local.get $move) (i32.const {RECORD})))
    (local.set $move (select (i32.const {MOVES}) (local.get $move) (i32.eq (local.get $move) (local.get $end))))
    (br_if $moves (i32.ne (local.get $move) (local.get $start))))
  (if (i32.eqz (local.get $unproved)) (then (i32.store offset=24 (local.get $parent) (local.get $settled))))
  (if (i32.ne (i32.load offset=28 (local.get $best_edge)) (i32.load (i32.const {TREE})))
    (then
      (if (i32.eqz (i32.load (i32.const {ROOM}))) (then (return (i32.const 0))))
      (i32.store (i32.const {ROOM}) (i32.sub (i32.load (i32.const {ROOM})) (i32.const 1)))
      (i64.store (local.get $best_edge) (local.get $best_key))
      (f64.store offset=8 (local.get $best_edge) (f64.const 0))
      (i32.store offset=16 (local.get $best_edge) (i32.const 0))
      (i32.store offset=20 (local.get $best_edge) (i32.const 1))
      (i32.store offset=24 (local.get $best_edge) (i32.const 0))
      (i32.store offset=28 (local.get $best_edge) (i32.load (i32.const {TREE})))))
  (local.get $best_edge))

;; The edge with a key, or else the free place where it would go.
(func $probe_edge (param $key i64) (result i32) (local $index i32) (local $edge i32)
  (local.set $index (i32.wrap_i64 (local.get $key)))
  (loop $places
    (local.set $index (i32.and (i32.add (local.get $index) (i32.const 1)) (i32.load (i32.const {MASK}))))
    (local.set $edge (i32.add (i32.const {TABLE}) (i32.shl (local.get $index) (i32.const 5))))
    (br_if $places (i32.and (i32.eq (i32.load offset=28 (local.get $edge)) (i32.load (i32.const {TREE})))
      (i64.ne (i64.load (local.get $edge)) (local.get $key)))))
  (local.get $edge))

;; Extends the key of each seat that has a tree with what that seat sees of a move.
(func $advance_keys (param $move i32) (local $at i32) (local $own i32)
  (loop $seats
    (local.set $own (i32.eq (local.get $at) (i32.shl (global.get $seat) (i32.const 3))))
    (if (i32.or (local.get $own) (i32.load (i32.const {ADVERSARIAL})))
      (then (i64.store offset={KEYS} (local.get $at) (call $key (i64.load offset={KEYS} (local.get $at))
        (local.get $move) (i32.sub (local.get $own) (i32.const 1))))))
    (br_if $seats (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const {ROW})))))

;; `$secret_mask` has all its bits set to leave out the secret arguments.
(func $key (param $key i64) (param $move i32) (param $secret_mask i32) (result i64)
  (local $option i32) (local $left i32)
  (local.set $option (i32.add (i32.const {OPTIONS}) (i32.mul (i32.load (local.get $move)) (i32.const 12))))
  (local.set $key (call $extend_key (local.get $key) (i32.load (local.get $option))))
  (local.set $left (i32.load offset=4 (local.get $option)))
  (local.set $secret_mask (i32.and (local.get $secret_mask) (i32.load offset=8 (local.get $option))))
  (block $done (loop $arguments
    (br_if $done (i32.eqz (local.get $left)))
    (local.set $move (i32.add (local.get $move) (i32.const 4)))
    (if (i32.eqz (i32.and (local.get $secret_mask) (i32.const 1)))
      (then (local.set $key (call $extend_key (local.get $key) (i32.load (local.get $move))))))
    (local.set $secret_mask (i32.shr_u (local.get $secret_mask) (i32.const 1)))
    (local.set $left (i32.sub (local.get $left) (i32.const 1)))
    (br $arguments)))
  (local.get $key))

(func $extend_key (param $key i64) (param $number i32) (result i64)
  (local.set $key (i64.mul (i64.xor (local.get $key) (i64.extend_i32_u (local.get $number))) (i64.const {GAMMA})))
  (i64.xor (local.get $key) (i64.shr_u (local.get $key) (i64.const 32))))

(func $wins (param $proof i32) (param $seat i32) (result i32)
  (i32.and (i32.shr_u (i32.sub (local.get $proof) (i32.const 1)) (local.get $seat)) (i32.const 1)))

;; The default policy: a random move of the current seat, drawn as in any playout.
(func $any_move (result i32) (local $fallback i32) (local $end i32) (local $move i32)
  (loop $kinds
    (local.set $end (call $gather (global.get $decision) (local.get $fallback)))
    (block $none_left (loop $draws
      (br_if $none_left (i32.eq (local.get $end) (i32.const {MOVES})))
      (local.set $move (i32.add (i32.const {MOVES}) (i32.mul (i32.const {RECORD})
        (call $below (i32.div_u (i32.sub (local.get $end) (i32.const {MOVES})) (i32.const {RECORD}))))))
      (if (call $finishable (local.get $move)) (then (return (local.get $move))))
      (memory.copy (local.get $move)
        (local.tee $end (i32.sub (local.get $end) (i32.const {RECORD}))) (i32.const {RECORD}))
      (br $draws)))
    (br_if $kinds (local.tee $fallback (i32.eqz (local.get $fallback)))))
  (call $stuck) (unreachable))

(func $rewards (param $baseline i32) (param $ending i32) (param $made i32)
  (local $share f64) (local $win f64) (local $lead f64) (local $outcome f64)
  (local $standings i32) (local $seat i32) (local $at i32) (local $weight i32)
  (local.set $share (select (f64.load (i32.const {MARGIN})) (f64.const 1) (local.get $ending)))
  (local.set $standings (local.get $baseline))
  (if (f64.ne (local.get $share) (f64.const 0))
    (then
      (local.set $standings (i32.const {STANDINGS}))
      (if (i32.load (i32.const {ESTIMATING}))
        (then (call $estimates (local.get $standings)))
        (else (call $scores (local.get $standings))))))
  (local.set $win (f64.sub (f64.const 1)
    (f64.div (f64.min (f64.convert_i32_s (local.get $made)) (f64.const 100)) (f64.const 2500))))
  (local.set $weight (i32.add (i32.const {WEIGHTS})
    (i32.mul (i32.sub (local.get $baseline) (i32.const {BASELINES})) (i32.const {SEATS}))))
  (loop $seats
    (local.set $lead (f64.const 0))
    (local.set $at (i32.const 0))
    (loop $others
      (local.set $lead (f64.add (local.get $lead) (f64.mul (f64.load (local.get $weight))
        (f64.convert_i64_s (i64.sub (i64.load (i32.add (local.get $standings) (local.get $at)))
          (i64.load (i32.add (local.get $baseline) (local.get $at))))))))
      (local.set $weight (i32.add (local.get $weight) (i32.const 8)))
      (br_if $others (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const {ROW}))))
    (if (i32.eq (local.get $seat) (i32.load (i32.const {SEAT})))
      (then (f64.store (i32.const {LEAD_SUM}) (f64.add (f64.load (i32.const {LEAD_SUM})) (f64.abs (local.get $lead))))))
    (local.set $outcome (select (f64.const 0.5)
      (select (local.get $win) (f64.sub (f64.const 1) (local.get $win)) (call $wins (local.get $ending) (local.get $seat)))
      (i32.lt_u (local.get $ending) (i32.const 2))))
    (f64.store offset={REWARDS} (i32.shl (local.get $seat) (i32.const 3))
      (f64.add (local.get $outcome) (f64.mul (local.get $share) (f64.sub
        (f64.add (f64.const 0.5) (f64.mul (f64.const 0.45)
          (f64.div (local.get $lead) (f64.add (f64.load (i32.const {SCALE})) (f64.abs (local.get $lead))))))
        (local.get $outcome)))))
    (br_if $seats (i32.lt_u (local.tee $seat (i32.add (local.get $seat) (i32.const 1))) (i32.const {SEATS})))))
