;; Looking ahead changes the real state, and a journal of old values puts it back. A slot's stamp is
;; the depth at which it was last saved, so a trial saves it once however often it is written. An
;; entry of the journal is a slot, its old value and its old stamp.

(global $journal (mut i32) (i32.const {JOURNAL}))

;; Gives the mark that `$end_trial` needs.
(func $begin_trial (result i32)
  (global.set $work (i64.add (global.get $work) (i64.const {TRIAL_WORK})))
  (if (i64.gt_s (global.get $work) (i64.const {WATCHED_WORK}))
    (then (call $vote
      (i32.add (i32.mul (global.get $decision) (i32.const {FAULTS_PER_DECISION}))
        (i32.const {TOO_MUCH_WORK}))
      (i64.const {TRIAL_WORK}))))
  (if (i32.ge_s (i32.load (i32.const {AHEAD})) (i32.const {MOST_AHEAD}))
    (then (call $fault_here (i32.const {TOO_DEEP})) (unreachable)))
  (i32.store (i32.const {AHEAD}) (i32.add (i32.load (i32.const {AHEAD})) (i32.const 1)))
  (global.get $journal)
  (call $try_asking (i32.const 0)))

(func $end_trial (param $mark i32)
  (call $undo (local.get $mark))
  (i32.store (i32.const {AHEAD}) (i32.sub (i32.load (i32.const {AHEAD})) (i32.const 1))))

(func $undo (param $mark i32) (local $at i32) (local $slot i32)
  (local.set $at (global.get $journal))
  (block $done (loop $entries
    (br_if $done (i32.eq (local.get $at) (local.get $mark)))
    (local.set $slot (i32.load (local.tee $at (i32.sub (local.get $at) (i32.const 12)))))
    (i32.store (local.get $slot) (i32.load offset=4 (local.get $at)))
    (i32.store offset={STAMPS} (local.get $slot) (i32.load offset=8 (local.get $at)))
    (br $entries)))
  (global.set $journal (local.get $mark)))

(func $try_store (param $slot i32) (param $value i32)
  (if (i32.ne (i32.load offset={STAMPS} (local.get $slot)) (i32.load (i32.const {AHEAD})))
    (then
      (i32.store offset=8 (global.get $journal) (i32.load offset={STAMPS} (local.get $slot)))
      (i32.store offset={STAMPS} (local.get $slot) (i32.load (i32.const {AHEAD})))
      (i32.store (global.get $journal) (local.get $slot))
      (i32.store offset=4 (global.get $journal) (i32.load (local.get $slot)))
      (global.set $journal (i32.add (global.get $journal) (i32.const 12)))))
  (i32.store (local.get $slot) (local.get $value)))

(func $try_asking (param $value i32)
  (call $try_store
    (i32.add (i32.const {ASKED}) (i32.shl (global.get $seat) (i32.const 2))) (local.get $value)))

(func $try_move_all (param $source i32) (param $target i32) (local $offset i32) (local $count i32)
  (if (i32.eqz (i32.load (local.get $source))) (then (return)))
  (loop $slots
    (if (local.tee $count (i32.load (i32.add (local.get $source) (local.get $offset))))
      (then
        (call $try_store (i32.add (local.get $source) (local.get $offset)) (i32.const 0))
        (if (i32.ge_s (local.get $target) (i32.const 0))
          (then (call $try_store (i32.add (local.get $target) (local.get $offset))
            (i32.add (i32.load (i32.add (local.get $target) (local.get $offset)))
              (local.get $count)))))))
    (br_if $slots (i32.lt_u
      (local.tee $offset (i32.add (local.get $offset) (i32.const 4))) (i32.const {ZONE_SIZE})))))
