;; A row of floats for each game of a batch, with what its mover sees. `$at` is an offset in a row.
;; A row is mostly zeros, and wiping all of it could cost more than the move. So after the rows
;; comes a list of the same size for each, with the addresses of the entries that are not 0. It ends
;; with 0, for which there is room since `over` is never set.

;; Where the rows begin, or 0 while nobody has asked for them.
(global $observations (mut i32) (i32.const 0))
(global $row (mut i32) (i32.const 0))
;; The end of the row's list.
(global $written (mut i32) (i32.const 0))

;; Writes each game's observation to zeroed memory at an address. `restart` and `step` keep them so.
(func (export "observe") (param $address i32) (local $game i32)
  (global.set $observations (local.get $address))
  (loop $games
    (memory.copy (i32.const 0) (call $state_of (local.get $game)) (i32.const {STATE_SIZE}))
    (call $observe (local.get $game) (i32.load (call $seat_of (local.get $game))))
    (br_if $games
      (i32.lt_u (local.tee $game (i32.add (local.get $game) (i32.const 1)))
        (i32.load (i32.const {GAMES}))))))

(func $observe (param $game i32) (param $seat i32) (local $list i32) (local $at i32)
  (global.set $row
    (i32.add (global.get $observations) (i32.mul (local.get $game) (global.get $row_size))))
  (local.set $list
    (i32.add (global.get $row) (i32.mul (i32.load (i32.const {GAMES})) (global.get $row_size))))
  (global.set $written (local.get $list))
  (block $done (loop $entries
    (br_if $done (i32.eqz (local.tee $at (i32.load (local.get $list)))))
    (i32.store (local.get $at) (i32.const 0))
    (local.set $list (i32.add (local.get $list) (i32.const 4)))
    (br $entries)))
  (if (i32.ge_s (local.get $seat) (i32.const 0)) (then (call $see (local.get $seat))))
  (i32.store (global.get $written) (i32.const 0)))

(func $add_to (param $at i32) (param $amount i32)
  (if (i32.eqz (local.get $amount)) (then (return)))
  (if (i32.eqz (i32.load (local.tee $at (i32.add (global.get $row) (local.get $at)))))
    (then
      (i32.store (global.get $written) (local.get $at))
      (global.set $written (i32.add (global.get $written) (i32.const 4)))))
  (f32.store (local.get $at)
    (f32.add (f32.load (local.get $at)) (f32.convert_i32_s (local.get $amount)))))

;; Adds the copies of each card in a zone.
(func $see_cards (param $at i32) (param $zone i32) (local $end i32) (local $copies i32)
  (if (i32.eqz (i32.load (local.get $zone))) (then (return)))
  (local.set $end (i32.add (local.get $zone) (i32.const {ZONE_SIZE})))
  (loop $cards
    (if (i32.eq (local.tee $zone (i32.add (local.get $zone) (i32.const 4))) (local.get $end))
      (then (return)))
    (if (local.tee $copies (i32.load (local.get $zone)))
      (then (call $add_to (local.get $at) (local.get $copies))))
    (local.set $at (i32.add (local.get $at) (i32.const 4)))
    (br $cards)))

;; Adds the cards in sight of a zone that keeps a list: to the zone's features at `$at`, and unless
;; `$position` is 0, to those of their positions. `$down` is 0 if no copy can lie face down.
(func $see_list (param $at i32) (param $position i32) (param $stride i32) (param $zone i32)
  (param $list i32) (param $down i32) (param $seen i32) (param $sees_top i32)
  (local $n i32) (local $end i32) (local $card i32) (local $in_sight i32)
  (local.set $end (i32.shl (i32.load (local.get $zone)) (i32.const 2)))
  (loop $copies
    (if (i32.eq (local.get $n) (local.get $end)) (then (return)))
    (local.set $in_sight (i32.or (local.get $seen) (select (local.get $sees_top) (i32.const 0)
      (i32.eq (i32.add (local.get $n) (i32.const 4)) (local.get $end)))))
    (if (local.get $down)
      (then (if (i32.load (i32.add (local.get $down) (local.get $n)))
        (then (local.set $in_sight (i32.const 0))))))
    ;; The offset of the card's feature from the first card's, or -4 if chance has yet to decide it.
    (local.set $card (i32.shl
      (i32.sub (i32.load (i32.add (local.get $list) (local.get $n))) (i32.const 1)) (i32.const 2)))
    (if (select (local.get $in_sight) (i32.const 0) (i32.ge_s (local.get $card) (i32.const 0)))
      (then
        (call $add_to (i32.add (local.get $at) (local.get $card)) (i32.const 1))
        (if (local.get $position)
          (then (call $add_to (i32.add (local.get $position) (local.get $card)) (i32.const 1))))))
    (local.set $position (i32.add (local.get $position) (local.get $stride)))
    (local.set $n (i32.add (local.get $n) (i32.const 4)))
    (br $copies)))

;; Adds `$count` slots, whose features lie `$stride` apart. A number is added as it is. One of
;; `$choices` things adds 1 to the feature of its place among `$things`.
(func $see_values (param $at i32) (param $stride i32) (param $slot i32) (param $count i32)
  (param $things i32) (param $choices i32)
  (loop $slots
    (if (i32.eqz (local.get $count)) (then (return)))
    (if (local.get $choices)
      (then (call $add_to
        (i32.add (local.get $at) (i32.shl
          (call $place (i32.load (local.get $slot)) (local.get $things) (local.get $choices))
          (i32.const 2)))
        (i32.const 1)))
      (else (call $add_to (local.get $at) (i32.load (local.get $slot)))))
    (local.set $at (i32.add (local.get $at) (local.get $stride)))
    (local.set $slot (i32.add (local.get $slot) (i32.const 4)))
    (local.set $count (i32.sub (local.get $count) (i32.const 1)))
    (br $slots)))
