;; Work on whole zones.

;; A target of -1 only empties the source.
(func $move_all (param $source i32) (param $target i32)
  (local $end i32) (local $counts v128) (local $count i32)
  (if (i32.eqz (i32.load (local.get $source))) (then (return)))
  (if (i32.lt_s (local.get $target) (i32.const 0)) (then (local.set $target (i32.const {WASTE}))))
  (local.set $end (i32.add (local.get $source) (i32.const {ZONE_SIZE})))
  (block $done (loop $vectors
    (br_if $done (i32.gt_u (i32.add (local.get $source) (i32.const 16)) (local.get $end)))
    (local.set $counts (v128.load (local.get $source)))
    (v128.store (local.get $source) (v128.const i64x2 0 0))
    (v128.store (local.get $target) (i32x4.add (v128.load (local.get $target)) (local.get $counts)))
    (local.set $source (i32.add (local.get $source) (i32.const 16)))
    (local.set $target (i32.add (local.get $target) (i32.const 16)))
    (br $vectors)))
  (block $done (loop $slots
    (br_if $done (i32.eq (local.get $source) (local.get $end)))
    (local.set $count (i32.load (local.get $source)))
    (i32.store (local.get $source) (i32.const 0))
    (i32.store (local.get $target) (i32.add (i32.load (local.get $target)) (local.get $count)))
    (local.set $source (i32.add (local.get $source) (i32.const 4)))
    (local.set $target (i32.add (local.get $target) (i32.const 4)))
    (br $slots))))

;; A card of a zone, each copy with equal odds: the first at which the running total of the counts
;; passes a random rank. Where the totals fit in bytes, those that do not pass it are counted 16 at
;; a time, with no early exit to mispredict. Totals saturate, so slots past the zone never count.
(func $draw_card (param $zone i32) (result i32)
  (local $rank i32) (local $at i32) (local $card i32) (local $totals v128) (local $before v128)
  (local.set $rank (call $below (i32.load (local.get $zone))))
  (local.set $at (local.get $zone))
  (if (i32.gt_u (i32.load (local.get $zone)) (i32.const 255))
    (then
      (loop $cards
        (local.set $at (i32.add (local.get $at) (i32.const 4)))
        (local.set $rank (i32.sub (local.get $rank) (i32.load (local.get $at))))
        (br_if $cards (i32.ge_s (local.get $rank) (i32.const 0))))
      (return (i32.shr_u (i32.sub (local.get $at) (local.get $zone)) (i32.const 2)))))
  (loop $sixteens
    (local.set $totals (i8x16.narrow_i16x8_u
      (i16x8.narrow_i32x4_s (v128.load offset=4 (local.get $at))
        (v128.load offset=20 (local.get $at)))
      (i16x8.narrow_i32x4_s (v128.load offset=36 (local.get $at))
        (v128.load offset=52 (local.get $at)))))
    (local.set $totals
      (i8x16.add_sat_u (local.get $totals) (i64x2.shl (local.get $totals) (i32.const 8))))
    (local.set $totals
      (i8x16.add_sat_u (local.get $totals) (i64x2.shl (local.get $totals) (i32.const 16))))
    (local.set $totals
      (i8x16.add_sat_u (local.get $totals) (i64x2.shl (local.get $totals) (i32.const 32))))
    (local.set $totals (i8x16.add_sat_u
      (i8x16.add_sat_u (local.get $totals) (local.get $before))
      (i8x16.swizzle (local.get $totals)
        (v128.const i8x16 16 16 16 16 16 16 16 16 7 7 7 7 7 7 7 7))))
    (local.set $before (i8x16.splat (i8x16.extract_lane_u 15 (local.get $totals))))
    (local.set $card (i32.add (local.get $card) (i32.popcnt
      (i8x16.bitmask (i8x16.le_u (local.get $totals) (i8x16.splat (local.get $rank)))))))
    (br_if $sixteens (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 64)))
      (i32.add (local.get $zone) (i32.sub (i32.const {ZONE_SIZE}) (i32.const 4))))))
  (i32.add (local.get $card) (i32.const 1)))

;; Whether some cards of a zone, less those of `taken` (or -1), are worth a total that is too large
;; for one word of sums. The pairs of a card's offset and its worth lie from `at` to `end`.
(func $can_make_large (param $zone i32) (param $total i32) (param $taken i32) (param $at i32)
  (param $end i32) (param $most i32) (param $room i32) (result i32)
  (local $copies i32) (local $worth i32)
  (if (i32.gt_u (local.get $total) (local.get $most)) (then (return (i32.const 0))))
  (memory.fill (local.get $room) (i32.const 0)
    (i32.add (i32.shr_u (local.get $total) (i32.const 3)) (i32.const 16)))
  (i32.store8 offset=8 (local.get $room) (i32.const 1))
  (block $done (loop $cards
    (br_if $done (i32.eq (local.get $at) (local.get $end)))
    (local.set $copies (i32.load (i32.add (local.get $zone) (i32.load (local.get $at)))))
    (if (i32.ge_s (local.get $taken) (i32.const 0))
      (then (local.set $copies (i32.sub (local.get $copies)
        (i32.load (i32.add (local.get $taken) (i32.load (local.get $at))))))))
    (local.set $worth (i32.load offset=4 (local.get $at)))
    (local.set $at (i32.add (local.get $at) (i32.const 8)))
    (br_if $cards (i32.gt_u (local.get $worth) (local.get $total)))
    (loop $copies
      (br_if $cards (i32.eqz (local.get $copies)))
      (call $spread (local.get $room) (local.get $total) (local.get $worth))
      (local.set $copies (i32.sub (local.get $copies) (i32.const 1)))
      (br $copies))))
  (i32.and (i32.const 1) (i32.shr_u
    (i32.load8_u offset=8 (i32.add (local.get $room) (i32.shr_u (local.get $total) (i32.const 3))))
    (i32.and (local.get $total) (i32.const 7)))))

;; `sums |= sums << worth` for sums of many words, which follow a word of zeros at `room`.
(func $spread (param $room i32) (param $total i32) (param $worth i32)
  (local $to i32) (local $from i32) (local $bits i64)
  (local.set $bits (i64.extend_i32_u (i32.and (local.get $worth) (i32.const 63))))
  (local.set $to
    (i32.add (local.get $room)
      (i32.shl (i32.shr_u (local.get $total) (i32.const 6)) (i32.const 3))))
  (local.set $from
    (i32.sub (local.get $to) (i32.shl (i32.shr_u (local.get $worth) (i32.const 6)) (i32.const 3))))
  (loop $words
    (i64.store offset=8 (local.get $to) (i64.or (i64.load offset=8 (local.get $to))
      (i64.or (i64.shl (i64.load offset=8 (local.get $from)) (local.get $bits))
        (i64.shr_u (i64.shr_u (i64.load (local.get $from)) (i64.const 1))
          (i64.sub (i64.const 63) (local.get $bits))))))
    (local.set $to (i32.sub (local.get $to) (i32.const 8)))
    (br_if $words
      (i32.ge_s (local.tee $from (i32.sub (local.get $from) (i32.const 8))) (local.get $room)))))
