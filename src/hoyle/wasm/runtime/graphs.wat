;; `Shortest` and `LongestTrail`, which `core/graphs.py` defines. `$lengths` has an integer for each
;; arc or edge, and a vertex in a table is the offset of its record in `$vertices`.

;; Dijkstra's algorithm. A vertex's record has its distance, or -1. `$firsts` has the offset of the
;; first arc of each vertex, and `$open` has room for the vertices that are yet to be settled.
(func $shortest (param $start i32) (param $end i32) (param $firsts i32) (param $targets i32)
  (param $lengths i32) (param $vertices i32) (param $open i32) (result i32)
  (local $at i32) (local $top i32) (local $nearest i32) (local $least i32) (local $here i32)
  (local $stop i32) (local $there i32) (local $length i32)
  (local.set $at (local.get $vertices))
  (loop $clear
    (i32.store (local.get $at) (i32.const -1))
    (br_if $clear
      (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $open))))
  (i32.store (i32.add (local.get $vertices) (local.get $start)) (i32.const 0))
  (i32.store (local.tee $top (local.get $open)) (local.get $start))
  (loop $settle
    (local.set $least (i32.const -1))
    (local.set $at (local.get $open))
    (loop $scan
      (local.set $length (i32.load (i32.add (local.get $vertices) (i32.load (local.get $at)))))
      (if (i32.lt_u (local.get $length) (local.get $least))
        (then (local.set $least (local.get $length)) (local.set $nearest (local.get $at))))
      (br_if $scan
        (i32.le_u (local.tee $at (i32.add (local.get $at) (i32.const 4))) (local.get $top))))
    (if (i32.eq (local.tee $here (i32.load (local.get $nearest))) (local.get $end))
      (then (return (local.get $least))))
    (i32.store (local.get $nearest) (i32.load (local.get $top)))
    (local.set $top (i32.sub (local.get $top) (i32.const 4)))
    (local.set $at (i32.load (i32.add (local.get $firsts) (local.get $here))))
    (local.set $stop (i32.load offset=4 (i32.add (local.get $firsts) (local.get $here))))
    (block $done (loop $arcs
      (br_if $done (i32.eq (local.get $at) (local.get $stop)))
      (local.set $length (i32.load (i32.add (local.get $lengths) (local.get $at))))
      (local.set $there (i32.load (i32.add (local.get $targets) (local.get $at))))
      (local.set $at (i32.add (local.get $at) (i32.const 4)))
      (br_if $arcs (i32.lt_s (local.get $length) (i32.const 0)))
      (local.set $here (i32.add (local.get $vertices) (local.get $there)))
      (local.set $length (i32.add (local.get $length) (local.get $least)))
      (br_if $arcs (i32.ge_u (local.get $length) (i32.load (local.get $here))))
      (if (i32.lt_s (i32.load (local.get $here)) (i32.const 0))
        (then (i32.store (local.tee $top (i32.add (local.get $top) (i32.const 4)))
          (local.get $there))))
      (i32.store (local.get $here) (local.get $length))
      (br $arcs)))
    (br_if $settle (i32.ge_u (local.get $top) (local.get $open))))
  (i32.const -1))

;; Records have four integers. An edge has the addresses of its vertices, its length, and its
;; choice: 0 while it is undecided, 1 if it is dropped and 2 if it is kept. A vertex has whether it
;; is odd, the count of its undecided edges, the least of their lengths, and the edge that has it.
;; `$edges` begins where the vertices end, and has room after them for the stack of choices, each
;; of which is the address of an edge or of an end.
(func $longest_trail (param $ends i32) (param $lengths i32) (param $count i32)
  (param $vertices i32) (param $edges i32) (param $site i32) (result i32)
  (local $at i32) (local $stack i32) (local $top i32) (local $left i32) (local $best i32)
  (local $free i32) (local $loss i32) (local $most i32) (local $vertex i32) (local $units i64)
  (memory.fill (local.get $vertices) (i32.const 0)
    (i32.sub (local.get $edges) (local.get $vertices)))
  (local.set $stack (local.get $edges))
  (loop $gather
    (if (i32.ge_s (i32.load (local.get $lengths)) (i32.const 0))
      (then
        (i32.store (local.get $stack) (i32.add (local.get $vertices) (i32.load (local.get $ends))))
        (i32.store offset=4 (local.get $stack)
          (i32.add (local.get $vertices) (i32.load offset=4 (local.get $ends))))
        (i32.store offset=8 (local.get $stack) (i32.load (local.get $lengths)))
        (local.set $left (i32.add (local.get $left) (call $decide (local.get $stack) (i32.const 0))))
        (local.set $stack (i32.add (local.get $stack) (i32.const 16)))))
    (local.set $ends (i32.add (local.get $ends) (i32.const 8)))
    (local.set $lengths (i32.add (local.get $lengths) (i32.const 4)))
    (br_if $gather (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))
  (local.set $units (i64.extend_i32_u
    (i32.add (i32.const 1)
      (i32.shr_u (i32.sub (local.get $stack) (local.get $vertices)) (i32.const 6)))))
  (local.set $top (local.get $stack))
  (local.set $free (i32.const 2))
  (loop $nodes
    (global.set $work (i64.add (global.get $work) (local.get $units)))
    (if (i64.gt_s (global.get $work) (i64.const {WATCHED_WORK}))
      (then (call $vote (local.get $site) (local.get $units))))
    (call $tally_undecided (local.get $vertices) (local.get $edges) (local.get $stack))
    (local.set $vertex (local.tee $loss (local.tee $most (i32.const 0))))
    (local.set $at (local.get $vertices))
    (loop $odd
      (if (i32.load (local.get $at))
        (then
          (local.set $loss (i32.add (local.get $loss) (i32.load offset=8 (local.get $at))))
          (if (i32.gt_s (i32.load offset=8 (local.get $at)) (local.get $most))
            (then (local.set $most (i32.load offset=8 (local.get $at)))))
          (if (i32.or (i32.eqz (local.get $vertex))
              (i32.lt_s (i32.load offset=4 (local.get $at)) (i32.load offset=4 (local.get $vertex))))
            (then (local.set $vertex (local.get $at))))))
      (br_if $odd
        (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $edges))))
    (block $backtrack
      (br_if $backtrack (i32.le_s (local.get $left) (local.get $best)))
      (br_if $backtrack
        (i32.le_s (i32.shl (i32.sub (local.get $left) (local.get $best)) (i32.const 1))
          (i32.sub (local.get $loss) (i32.mul (local.get $free) (local.get $most)))))
      (if (i32.eqz (local.get $vertex))
        (then
          (local.set $best (call $heaviest_component
            (local.get $vertices) (local.get $edges) (local.get $stack) (local.get $best)))
          (br $backtrack)))
      (if (local.tee $at (i32.load offset=12 (local.get $vertex)))
        (then
          (local.set $left (i32.sub (local.get $left) (call $decide (local.get $at) (i32.const 1)))))
        (else
          (br_if $backtrack (i32.eqz (local.get $free)))
          (local.set $free (i32.sub (local.get $free) (i32.const 1)))
          (i32.store (local.tee $at (local.get $vertex)) (i32.const 0))))
      (i32.store (local.get $top) (local.get $at))
      (local.set $top (i32.add (local.get $top) (i32.const 4)))
      (br $nodes))
    (loop $choices
      (if (i32.eq (local.get $top) (local.get $stack)) (then (return (local.get $best))))
      (local.set $at (i32.load (i32.sub (local.get $top) (i32.const 4))))
      (if (i32.lt_u (local.get $at) (local.get $edges))
        (then
          (i32.store (local.get $at) (i32.const 1))
          (local.set $free (i32.add (local.get $free) (i32.const 1))))
        (else
          (if (i32.eq (i32.load offset=12 (local.get $at)) (i32.const 1))
            (then
              (local.set $left
                (i32.add (local.get $left) (call $decide (local.get $at) (i32.const 2))))
              (br $nodes)))
          (i32.store offset=12 (local.get $at) (i32.const 0))))
      (local.set $top (i32.sub (local.get $top) (i32.const 4)))
      (br $choices)))
  (unreachable))

;; Sets the choice of an edge that comes or goes, flips the parity of its ends, and gives its length.
(func $decide (param $edge i32) (param $choice i32) (result i32) (local $vertex i32)
  (i32.store offset=12 (local.get $edge) (local.get $choice))
  (i32.store (local.tee $vertex (i32.load (local.get $edge)))
    (i32.eqz (i32.load (local.get $vertex))))
  (i32.store (local.tee $vertex (i32.load offset=4 (local.get $edge)))
    (i32.eqz (i32.load (local.get $vertex))))
  (i32.load offset=8 (local.get $edge)))

;; Sets all but the parity of each vertex to 0.
(func $clear_vertices (param $at i32) (param $stop i32)
  (loop $vertices
    (i32.store offset=4 (local.get $at) (i32.const 0))
    (i64.store offset=8 (local.get $at) (i64.const 0))
    (br_if $vertices
      (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $stop)))))

(func $tally_undecided (param $vertices i32) (param $edge i32) (param $stop i32)
  (local $side i32) (local $vertex i32) (local $length i32)
  (call $clear_vertices (local.get $vertices) (local.get $edge))
  (block $done (loop $edges
    (br_if $done (i32.eq (local.get $edge) (local.get $stop)))
    (local.set $length (i32.load offset=8 (local.get $edge)))
    (if (i32.eqz (i32.load offset=12 (local.get $edge)))
      (then (loop $sides
        (local.set $vertex (i32.load (i32.add (local.get $edge) (local.get $side))))
        (if (i32.or (i32.eqz (i32.load offset=4 (local.get $vertex)))
            (i32.lt_s (local.get $length) (i32.load offset=8 (local.get $vertex))))
          (then
            (i32.store offset=8 (local.get $vertex) (local.get $length))
            (i32.store offset=12 (local.get $vertex) (local.get $edge))))
        (i32.store offset=4 (local.get $vertex)
          (i32.add (i32.load offset=4 (local.get $vertex)) (i32.const 1)))
        (br_if $sides (local.tee $side (i32.xor (local.get $side) (i32.const 4)))))))
    (local.set $edge (i32.add (local.get $edge) (i32.const 16)))
    (br $edges))))

;; The greater of `$best` and the heaviest component of the edges that are not dropped. Here a
;; vertex has its parent in a union-find forest, and then the weight of its component.
(func $heaviest_component (param $vertices i32) (param $edge i32) (param $stop i32)
  (param $best i32) (result i32) (local $a i32) (local $b i32) (local $total i32)
  (call $clear_vertices (local.get $vertices) (local.get $edge))
  (loop $edges
    (if (i32.ne (i32.load offset=12 (local.get $edge)) (i32.const 1))
      (then
        (local.set $a (call $root (i32.load (local.get $edge))))
        (local.set $b (call $root (i32.load offset=4 (local.get $edge))))
        (local.set $total
          (i32.add (i32.load offset=8 (local.get $a)) (i32.load offset=8 (local.get $edge))))
        (if (i32.ne (local.get $a) (local.get $b))
          (then
            (i32.store offset=4 (local.get $b) (local.get $a))
            (local.set $total (i32.add (local.get $total) (i32.load offset=8 (local.get $b))))))
        (i32.store offset=8 (local.get $a) (local.get $total))
        (if (i32.gt_s (local.get $total) (local.get $best))
          (then (local.set $best (local.get $total))))))
    (br_if $edges
      (i32.ne (local.tee $edge (i32.add (local.get $edge) (i32.const 16))) (local.get $stop))))
  (local.get $best))

(func $root (param $vertex i32) (result i32)
  (loop $up
    (if (i32.load offset=4 (local.get $vertex))
      (then (local.set $vertex (i32.load offset=4 (local.get $vertex))) (br $up))))
  (local.get $vertex))
