(** Unordered series of terms that are not negative: the sum is the supremum of the finite sums. *)

From Coq Require Import Reals List Lra Classical.
From PCNN Require Import Model FourierModel.
Import ListNotations.
Open Scope R_scope.

Section Subsets.
  Context {A : Type}.

  Lemma finite_subset_nil (P : A -> Prop) : finite_subset P [].
  Proof. split; [constructor | contradiction]. Qed.

  Lemma finite_subset_cons (P : A -> Prop) k K :
    finite_subset P (k :: K) <-> P k /\ ~ In k K /\ finite_subset P K.
  Proof. unfold finite_subset. rewrite NoDup_cons_iff. cbn. intuition (subst; auto). Qed.

  Lemma finite_subset_single (P : A -> Prop) k : P k -> finite_subset P [k].
  Proof. rewrite finite_subset_cons. auto using finite_subset_nil. Qed.

  Lemma finite_subset_weaken (P Q : A -> Prop) K :
    (forall k, P k -> Q k) -> finite_subset P K -> finite_subset Q K.
  Proof. intros H [? ?]. split; auto. Qed.
End Subsets.

Section Totals.
  Context {A : Type} (a : A -> R).

  Lemma total_cons k K : total a (k :: K) = a k + total a K.
  Proof. reflexivity. Qed.

  Lemma total_app K K' : total a (K ++ K') = total a K + total a K'.
  Proof. induction K; cbn [app]; [cbn | rewrite !total_cons, IHK]; unfold total; ring. Qed.

  Lemma total_partition (P Q : A -> Prop) K : finite_subset P K -> exists inside outside,
    finite_subset (fun k => In k K /\ Q k) inside /\
    finite_subset (fun k => In k K /\ ~ Q k) outside /\
    total a K = total a inside + total a outside.
  Proof.
    induction K as [|k K IH].
    { exists [], []. repeat split; try constructor; try contradiction. cbn. ring. }
    intros (_ & Hnew & HK)%finite_subset_cons.
    destruct (IH HK) as (inside & outside & Hin & Hout & E).
    assert (Hold : forall (T : A -> Prop) part, finite_subset (fun j => In j K /\ T j) part ->
              ~ In k part /\ finite_subset (fun j => In j (k :: K) /\ T j) part).
    { intros T part [Hdistinct H]. split; [now intros []%H|].
      split; [exact Hdistinct|]. intros j []%H. split; [now right | assumption]. }
    apply Hold in Hin, Hout.
    destruct (classic (Q k)); [exists (k :: inside), outside | exists inside, (k :: outside)];
      rewrite finite_subset_cons, !total_cons, E; pose proof (in_eq k K);
      (split; [tauto | split; [tauto | ring]]).
  Qed.

  Hypothesis Hnonneg : forall k, 0 <= a k.

  Lemma total_incl K : forall K', NoDup K -> incl K K' -> total a K <= total a K'.
  Proof.
    induction K as [|k K IH]; intros K' Hdistinct Hincl.
    { clear Hincl. induction K' as [|k K' IH]; [lra|]. rewrite total_cons. specialize (Hnonneg k).
      lra. }
    apply NoDup_cons_iff in Hdistinct as [Hnew Hdistinct].
    destruct (in_split k K') as (before & after & ->); [apply Hincl, in_eq|].
    enough (H : total a K <= total a (before ++ after))
      by (rewrite total_app, !total_cons in *; lra).
    apply IH; [exact Hdistinct|]. intros j Hj.
    destruct (in_elt_inv _ _ _ _ (Hincl j (in_cons _ _ _ Hj))) as [->|]; easy.
  Qed.
End Totals.

Section Sums.
  Context {A : Type} (P : A -> Prop) (a : A -> R).

  Lemma sums_to_upper s K : sums_to P a s -> finite_subset P K -> total a K <= s.
  Proof. intros [H _] HK. apply H. now exists K. Qed.

  Lemma sums_to_least s b :
    sums_to P a s -> (forall K, finite_subset P K -> total a K <= b) -> s <= b.
  Proof. intros [_ H] Hb. apply H. intros part (K & HK & ->). auto. Qed.

  Lemma sums_to_intro s : (forall K, finite_subset P K -> total a K <= s) ->
    (forall eps, 0 < eps -> exists K, finite_subset P K /\ s - eps < total a K) -> sums_to P a s.
  Proof.
    intros Hupper Hclose. split; [intros part (K & HK & ->); auto|].
    intros b Hb. apply Rnot_lt_le. intros Hlt. destruct (Hclose (s - b)) as (K & HK & H); [lra|].
    enough (total a K <= b) by lra. apply Hb. now exists K.
  Qed.

  Lemma sums_to_close s eps : sums_to P a s -> 0 < eps ->
    exists K, finite_subset P K /\ s - eps < total a K.
  Proof.
    intros Hs Heps. apply NNPP. intros Hnone. enough (s <= s - eps) by lra.
    apply (sums_to_least s _ Hs). intros K HK. apply Rnot_lt_le. eauto.
  Qed.

  Lemma bounded_series b :
    (forall K, finite_subset P K -> total a K <= b) -> exists s, sums_to P a s.
  Proof.
    intros Hb.
    destruct (completeness (fun part => exists K, finite_subset P K /\ part = total a K)) as [s Hs].
    - exists b. intros part (K & HK & ->). auto.
    - exists 0, []. split; [apply finite_subset_nil | reflexivity].
    - now exists s.
  Qed.

  Lemma sums_to_unique s s' : sums_to P a s -> sums_to P a s' -> s = s'.
  Proof. apply is_lub_u. Qed.

  Lemma sums_to_finite core : (forall k, 0 <= a k) -> finite_subset P core ->
    (forall k, P k -> ~ In k core -> a k = 0) -> sums_to P a (total a core).
  Proof.
    intros Hnonneg Hcore Hzero. apply sums_to_intro; [|exists core; split; [exact Hcore | lra]].
    intros K HK.
    destruct (total_partition a P (fun k => In k core) K HK) as
      (inner & rest & Hinner & [_ Hrest] & ->).
    assert (total a inner <= total a core)
      by (apply total_incl; [exact Hnonneg | apply Hinner | now intros k []%Hinner]).
    enough (total a rest = 0) by lra. induction rest as [|k rest IH]; [reflexivity|].
    destruct (Hrest k (in_eq _ _)) as [Hk%HK Hnew].
    rewrite total_cons, IH, (Hzero k) by auto using in_cons. ring.
  Qed.

  Lemma sums_to_positive s : sums_to P a s -> (0 < s <-> exists k, P k /\ 0 < a k).
  Proof.
    intros Hs. split.
    - intros Hpositive. destruct (sums_to_close s s Hs Hpositive) as (K & [_ HK] & H).
      induction K as [|k K IH]; [cbn in H; lra|]. rewrite total_cons in H.
      destruct (Rlt_le_dec 0 (a k)); [exists k | apply IH; [|lra]]; cbn in HK; auto.
    - intros (k & Hk & Hpositive). enough (H : total a [k] <= s) by (cbn in H; lra).
      apply (sums_to_upper s _ Hs), finite_subset_single, Hk.
  Qed.

  (** A series may be numbered by any set that reaches each of its terms other than 0 once. *)
  Lemma sums_to_reindex {B} (Q : B -> Prop) (b : B -> R) (index : B -> A) s :
    (forall m n, index m = index n -> m = n) -> (forall m, Q m <-> P (index m)) ->
    (forall m, b m = a (index m)) -> (forall k, P k -> a k = 0 \/ exists m, k = index m) ->
    sums_to P a s -> sums_to Q b s.
  Proof.
    intros Hinjective HQ Hb Hreach Hs.
    assert (Hforth : forall M, finite_subset Q M ->
                     finite_subset P (map index M) /\ total b M = total a (map index M)).
    { induction M as [|m M IH]; [split; [apply finite_subset_nil | reflexivity]|].
      intros (Hm & Hnew & [HM E]%IH)%finite_subset_cons. cbn [map].
      rewrite finite_subset_cons, !total_cons, E, Hb, <- HQ, in_map_iff. repeat (split; try easy).
      now intros (n & ->%Hinjective & Hn). }
    assert (Hback : forall K, finite_subset P K ->
                    exists M, finite_subset Q M /\ incl (map index M) K /\ total b M = total a K).
    { induction K as [|k K IH]; [exists []; now split; [apply finite_subset_nil|]|].
      intros (Hk & Hnew & (M & HM & Hincl & E)%IH)%finite_subset_cons.
      destruct (Hreach k Hk) as [Hzero|[m ->]].
      - exists M. rewrite total_cons. split; [exact HM|]. split; [now apply incl_tl | lra].
      - exists (m :: M). rewrite finite_subset_cons, !total_cons, E, Hb, HQ. cbn [map].
        assert (~ In m M) by now intros ?%(in_map index)%Hincl.
        split; [tauto|]. split; [|reflexivity].
        apply incl_cons; [apply in_eq | now apply incl_tl]. }
    split.
    - intros part (M & [HM E]%Hforth & ->). rewrite E. now apply sums_to_upper.
    - intros c Hc. apply (sums_to_least s c Hs). intros K (M & HM & _ & <-)%Hback.
      apply Hc. now exists M.
  Qed.
End Sums.
