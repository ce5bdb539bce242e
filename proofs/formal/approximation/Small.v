(** Properties that hold for all sufficiently small positive numbers. *)

From Coq Require Import Reals Lra.
Open Scope R_scope.

Definition for_small (P : R -> Prop) : Prop :=
  exists limit, 0 < limit /\ forall e, 0 < e <= limit -> P e.

Lemma for_small_imp (P Q : R -> Prop) :
  for_small P -> (forall e, 0 < e <= 1 -> P e -> Q e) -> for_small Q.
Proof.
  intros (a & Ha & HP) H. exists (Rmin a 1). split; [apply Rmin_pos; lra|].
  pose proof (Rmin_l a 1). pose proof (Rmin_r a 1). intros e He. apply H; [|apply HP]; lra.
Qed.

Lemma for_small_and {P Q : R -> Prop} :
  for_small P -> for_small Q -> for_small (fun e => P e /\ Q e).
Proof.
  intros (a & Ha & HP) (b & Hb & HQ). exists (Rmin a b). split; [now apply Rmin_pos|].
  pose proof (Rmin_l a b). pose proof (Rmin_r a b). split; [apply HP | apply HQ]; lra.
Qed.

Lemma for_small_times A B : 0 < B -> for_small (fun e => e * A < B).
Proof.
  intros HB. pose proof (Rabs_pos A). pose proof (Rle_abs A).
  exists (B / (Rabs A + 1)). split; [apply Rdiv_lt_0_compat; lra|]. intros e He.
  replace B with (B / (Rabs A + 1) * (Rabs A + 1)) by (field; lra). nra.
Qed.

Lemma for_small_witness (P : R -> Prop) : for_small P -> exists e, 0 < e <= 1 /\ P e.
Proof.
  intros H. destruct (for_small_imp P (fun e => 0 < e <= 1 /\ P e) H) as (e & He & HP); [easy|].
  exists e. apply HP. lra.
Qed.
