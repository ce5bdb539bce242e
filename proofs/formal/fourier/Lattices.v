(** Subgroups of Z^d. The main fact is duality: a frequency outside a subgroup is told from it by a
    period. It is proved one coordinate at a time, as each subgroup of Z has one generator. *)

From Coq Require Import Reals List Lia Lra Classical FunctionalExtensionality.
From PCNN Require Import Model FourierModel Sums Integral.
Open Scope R_scope.

Ltac same_frequency :=
  apply functional_extensionality; intro; unfold add, times, origin; lia.

Lemma times_1 k : times 1 k = k.
Proof. same_frequency. Qed.

Lemma axis_in_Zd d j : (j < d)%nat -> in_Zd d (axis j).
Proof. intros Hj i Hi. unfold axis. destruct (Nat.eqb_spec i j); lia. Qed.

Lemma frequencies_differ d k l : in_Zd d k -> in_Zd d l -> k <> l ->
  exists i, (i < d)%nat /\ k i <> l i.
Proof.
  intros Hk Hl Hne. apply NNPP. intros Hnone. apply Hne, functional_extensionality. intros i.
  destruct (Nat.lt_ge_cases i d); [apply NNPP; eauto | now rewrite Hk, Hl].
Qed.

(** * Phases *)

Definition integer (t : R) : Prop := exists z, t = IZR z.

Lemma phase_S d k x : phase (S d) k x = phase d k x + IZR (k d) * x d.
Proof. reflexivity. Qed.

Lemma phase_origin d x : phase d origin x = 0.
Proof. apply sum_zero. intros. apply Rmult_0_l. Qed.

Lemma phase_add d k l x : phase d (add k l) x = phase d k x + phase d l x.
Proof. induction d; [cbn; ring|]. rewrite !phase_S, IHd. unfold add. rewrite plus_IZR. ring. Qed.

Lemma phase_times d m k x : phase d (times m k) x = IZR m * phase d k x.
Proof. induction d; [cbn; ring|]. rewrite !phase_S, IHd. unfold times. rewrite mult_IZR. ring. Qed.

Lemma phase_axis d j x : (j < d)%nat -> phase d (axis j) x = x j.
Proof.
  intros Hj. rewrite <- (dot_unit d j x Hj). apply sum_ext. intros i _.
  unfold axis, unit_vector. now destruct (i =? j)%nat.
Qed.

Lemma phase_shift d k x tau : phase d k (fun i => x i + tau i) = phase d k x + phase d k tau.
Proof. apply dot_plus. Qed.

Lemma phase_integer d k (l : frequency) : integer (phase d k (fun i => IZR (l i))).
Proof.
  induction d as [|d [z IH]]; [now exists 0%Z|].
  exists (z + k d * l d)%Z. now rewrite phase_S, IH, plus_IZR, mult_IZR.
Qed.

Lemma phase_set_cell d k x t : phase (S d) k (set_cell x d t) = phase d k x + IZR (k d) * t.
Proof.
  rewrite phase_S, set_cell_same. f_equal. apply dot_ext. intros. apply set_cell_other. lia.
Qed.

(** * Subgroups *)

Lemma subgroup_times d L m k : subgroup d L -> L k -> L (times m k).
Proof.
  intros HL Hk. induction m as [|m IH|m IH] using Z.peano_ind.
  - exact (subgroup_origin d L HL).
  - replace (times (Z.succ m) k) with (add (times m k) k) by same_frequency. now apply HL.
  - replace (times (Z.pred m) k) with (add (times m k) (times (-1) k)) by same_frequency.
    apply (subgroup_add d L HL); [exact IH | now apply HL].
Qed.

Lemma subgroup_combine d L m k l : subgroup d L -> L k -> L l -> L (add (times m k) l).
Proof. intros HL Hk Hl. apply (subgroup_add d L HL); [now apply (subgroup_times d) | exact Hl]. Qed.

Lemma Zd_subgroup d : subgroup d (in_Zd d).
Proof.
  split; [easy | easy | intros k l Hk Hl i Hi | intros k Hk i Hi]; unfold add, times;
    now rewrite Hk, ?Hl.
Qed.

Lemma multiples_subgroup d u : in_Zd d u -> subgroup d (multiples u).
Proof.
  intros Hu. split.
  - intros k [m ->]. apply (subgroup_times d); [apply Zd_subgroup | exact Hu].
  - now exists 0%Z.
  - intros k l [m ->] [n ->]. exists (m + n)%Z. same_frequency.
  - intros k [m ->]. exists (- m)%Z. same_frequency.
Qed.

Lemma generator_generated (K : frequency -> Prop) k : K k -> generated K k.
Proof.
  intros Hk. replace k with (add (times 1 k) origin) by same_frequency. now repeat constructor.
Qed.

Lemma generated_least d (K L : frequency -> Prop) :
  subgroup d L -> (forall k, K k -> L k) -> forall k, generated K k -> L k.
Proof. intros HL HK k Hk. induction Hk; [apply HL | apply (subgroup_combine d); auto]. Qed.

Lemma generated_subgroup d (K : frequency -> Prop) :
  (forall k, K k -> in_Zd d k) -> subgroup d (generated K).
Proof.
  intros HK. split.
  - apply (generated_least d); [apply Zd_subgroup | exact HK].
  - constructor.
  - intros k l Hk Hl. induction Hk as [|m j k Hj _ IH]; [exact Hl|].
    replace (add (add (times m j) k) l) with (add (times m j) (add k l)) by same_frequency.
    now constructor.
  - intros k Hk. induction Hk as [|m j k Hj _ IH]; [constructor|].
    replace (times (-1) (add (times m j) k)) with (add (times (- m) j) (times (-1) k))
      by same_frequency.
    now constructor.
Qed.

Lemma axes_generate d L : subgroup d L -> (forall j, (j < d)%nat -> L (axis j)) ->
  forall k, in_Zd d k -> L k.
Proof.
  intros HL. generalize d as n. induction n as [|n IH]; intros Haxes k Hk.
  - replace k with origin; [apply HL|]. apply functional_extensionality. intros i.
    rewrite Hk; [easy|lia].
  - replace k with (add (times (k n) (axis n)) (set_cell k n 0%Z)).
    + apply (subgroup_combine d); auto. apply IH; [auto|].
      intros i Hi. unfold set_cell. destruct (Nat.eqb_spec i n); [easy | apply Hk; lia].
    + apply functional_extensionality. intros i. unfold add, times, axis, set_cell.
      destruct (Nat.eqb_spec i n) as [->|]; lia.
Qed.

(** Tap 1 of a filter in the paper's class is not 0. *)
Lemma strict_network_lattice d s n : (1 <= s)%nat -> strict_cnn d s n ->
  forall k, network_lattice n k <-> multiples (axis 0) k.
Proof.
  intros Hs (_ & Hdepth & Htaps) k. split.
  - apply (generated_least 1); [apply multiples_subgroup, axis_in_Zd; lia|].
    intros k' (_ & j & _ & _ & ->). now exists (Z.of_nat j).
  - intros [m ->].
    replace (times m (axis 0)) with (add (times m (times 1 (axis 0))) origin) by same_frequency.
    constructor; [|constructor]. unfold depth in Hdepth.
    destruct (fst n) as [|l layers]; [inversion Hdepth|].
    destruct (Htaps l (in_eq _ _)) as [Hlength Hzero].
    exists l, 1%nat. repeat split; [apply in_eq|]. intros E. apply Hzero.
    rewrite <- E. apply nth_In. lia.
Qed.

(** * Orders *)

Lemma subgroup_of_Z (P : Z -> Prop) : P 0%Z -> (forall m a b, P a -> P b -> P (m * a + b)%Z) ->
  exists q, (0 <= q)%Z /\ forall m, P m <-> (q | m)%Z.
Proof.
  intros Hzero Hcombine.
  assert (Hmultiple : forall q m, P q -> (q | m)%Z -> P m).
  { intros q m Hq [a ->]. rewrite <- Z.add_0_r. auto. }
  destruct (classic (exists n, P n /\ n <> 0%Z)) as [(n & Hn & Hne)|Hnone].
  2: { exists 0%Z. split; [lia|]. split; [|now apply Hmultiple].
       intros Hm. replace m with 0%Z by (apply NNPP; eauto). apply Z.divide_refl. }
  assert (exists q, P q /\ (0 < q)%Z) as (q & Hq & Hpositive).
  { exists (n * n)%Z. split; [apply (Hmultiple n); [exact Hn | now exists n] | nia]. }
  clear n Hn Hne. induction q as [q IH] using (well_founded_ind (Z.lt_wf 0)).
  destruct (classic (exists m, P m /\ ~ (q | m)%Z)) as [(m & Hm & Hrest)|Hnone].
  - rewrite <- Z.mod_divide in Hrest by lia. pose proof (Z.mod_pos_bound m q Hpositive).
    apply (IH (m mod q)%Z); try lia.
    replace (m mod q)%Z with (- (m / q) * q + m)%Z by (rewrite Z.mod_eq; lia). auto.
  - exists q. split; [lia|]. split; [intros; apply NNPP; eauto | now apply Hmultiple].
Qed.

Lemma order_exists d L u : subgroup d L ->
  exists q, has_order L u q /\ forall m, L (times m u) <-> (q | m)%Z.
Proof.
  intros HL. destruct (subgroup_of_Z (fun m => L (times m u))) as (q & Hq & H).
  - exact (subgroup_origin d L HL).
  - intros m a b Ha Hb.
    replace (times (m * a + b) u) with (add (times m (times a u)) (times b u)) by same_frequency.
    now apply (subgroup_combine d).
  - exists q. split; [|exact H]. split; [exact Hq|]. split; [apply H, Z.divide_refl|].
    intros m Hm Hdivides%H. split; [|now apply Z.divide_pos_le].
    destruct (Z.eq_dec q 0) as [->|]; [apply Z.divide_0_l in Hdivides|]; lia.
Qed.

Lemma order_divides d L u q : subgroup d L -> has_order L u q ->
  forall m, L (times m u) <-> (q | m)%Z.
Proof.
  intros HL (Hq & Hmember & Hleast).
  destruct (order_exists d L u HL) as (q' & (Hq' & Hmember' & Hleast') & H).
  specialize (fun H => Hleast q' H Hmember'). specialize (fun H => Hleast' q H Hmember).
  now replace q with q' by lia.
Qed.

(** * Duality *)

Definition period (d : nat) (L : frequency -> Prop) (tau : vector) : Prop :=
  forall k, L k -> integer (phase d k tau).

Lemma separating_fraction q n :
  ~ (q | n)%Z -> exists t, integer (IZR q * t) /\ ~ integer (IZR n * t).
Proof.
  intros Hn. destruct (Z.eq_dec q 0) as [->|Hq%not_0_IZR].
  - assert (IZR n <> 0) by (intros ->%eq_IZR; apply Hn, Z.divide_refl).
    exists (/ (2 * IZR n)). split; [exists 0%Z; ring|]. intros [z Hz].
    enough (2 * z = 1)%Z by lia. apply eq_IZR. rewrite mult_IZR, <- Hz. now field.
  - exists (/ IZR q). split; [exists 1%Z; now field|]. intros [z Hz].
    apply Hn. exists z. apply eq_IZR. rewrite mult_IZR, <- Hz. now field.
Qed.

Lemma last_entries d L : subgroup (S d) L ->
  exists v, L v /\ (v d = 0%Z -> v = origin) /\ forall l, L l -> (v d | l d)%Z.
Proof.
  intros HL. destruct (subgroup_of_Z (fun m => exists l, L l /\ l d = m)) as (q & _ & H).
  - exists origin. split; [apply HL | reflexivity].
  - intros m a b (k & Hk & <-) (l & Hl & <-). exists (add (times m k) l).
    split; [now apply (subgroup_combine (S d)) | reflexivity].
  - destruct (Z.eq_dec q 0) as [->|Hq].
    + exists origin. repeat split; [apply HL|]. intros l Hl. apply H. eauto.
    + destruct (proj2 (H q) (Z.divide_refl q)) as (v & Hv & <-).
      exists v. repeat split; [exact Hv | contradiction |]. intros l Hl. apply H. eauto.
Qed.

Lemma lower_dimension d k : in_Zd (S d) k -> k d = 0%Z -> in_Zd d k.
Proof. intros Hk Hlast i Hi. destruct (Nat.eq_dec i d) as [->|]; [exact Hlast | apply Hk; lia]. Qed.

Lemma lower_subgroup d L : subgroup (S d) L -> subgroup d (fun k => L k /\ k d = 0%Z).
Proof.
  intros HL. split.
  - intros k [Hk Hlast]. apply lower_dimension; [now apply HL | exact Hlast].
  - split; [apply HL | reflexivity].
  - intros k l [Hk ?] [Hl ?]. split; [now apply HL | unfold add; lia].
  - intros k [Hk ?]. split; [now apply HL | unfold times; lia].
Qed.

Theorem separating_period d : forall L k, subgroup d L -> in_Zd d k -> ~ L k ->
  exists tau, period d L tau /\ ~ integer (phase d k tau).
Proof.
  induction d as [|d IH]; intros L k HL Hk Houtside.
  { destruct Houtside. apply (axes_generate 0); [exact HL | lia | exact Hk]. }
  destruct (last_entries d L HL) as (v & Hv & Hzero & Hdivides).
  destruct (classic (v d | k d)%Z) as [[a Ha]|Hlast].
  - (* Clear the last entry with a multiple of v, and extend a period so that it ignores v. *)
    set (cleared b l := add (times (- b) v) l).
    assert (Hcleared : forall b l, l d = (b * v d)%Z -> cleared b l d = 0%Z)
      by (intros; unfold cleared, add, times; lia).
    destruct (IH _ (cleared a k) (lower_subgroup d L HL)) as (tau & Hperiod & Hseparates).
    { apply lower_dimension; [|auto].
      apply (subgroup_combine (S d)); [apply Zd_subgroup | now apply HL | exact Hk]. }
    { intros [Hin _]. apply Houtside.
      replace k with (add (times a v) (cleared a k)) by (unfold cleared; same_frequency).
      now apply (subgroup_combine (S d)). }
    assert (exists t, phase d v tau = - IZR (v d) * t) as [t Ht].
    { destruct (Z.eq_dec (v d) 0) as [->%Hzero|Hne%not_0_IZR].
      - exists 0. rewrite phase_origin. ring.
      - exists (- phase d v tau / IZR (v d)). now field. }
    assert (Hphase : forall b l, l d = (b * v d)%Z ->
                     phase (S d) l (set_cell tau d t) = phase d (cleared b l) tau).
    { intros b l Hb. unfold cleared.
      rewrite phase_set_cell, phase_add, phase_times, Hb, Ht, mult_IZR, opp_IZR. ring. }
    exists (set_cell tau d t). split; [|now rewrite (Hphase a)].
    intros l Hl. destruct (Hdivides l Hl) as [b Hb]. rewrite (Hphase b l Hb).
    apply Hperiod. split; [now apply (subgroup_combine (S d)) | auto].
  - destruct (separating_fraction _ _ Hlast) as (t & [z Hz] & Hseparates).
    assert (Hphase : forall l, phase (S d) l (set_cell (fun _ => 0) d t) = IZR (l d) * t).
    { intros l. rewrite phase_set_cell. unfold phase, dot. rewrite sum_zero; intros; ring. }
    exists (set_cell (fun _ => 0) d t). split; [|now rewrite Hphase].
    intros l [b Hb]%Hdivides. exists (b * z)%Z. rewrite Hphase, Hb, !mult_IZR, <- Hz. ring.
Qed.
