(** The iterated integral of continuous functions. Each slice is integrable because, by uniform
    continuity, the integral over the other coordinates is continuous in the last one. *)

From Coq Require Import Reals Lia Lra FunctionalExtensionality.
From Coquelicot Require Import Rcomplements Hierarchy Continuity RInt.
From PCNN Require Import Model Sums.
Open Scope R_scope.

Definition set_cell {A} (x : nat -> A) (k : nat) (t : A) : nat -> A :=
  fun i => if (i =? k)%nat then t else x i.

Definition slice (f : vector -> R) (k : nat) (t : R) (x : vector) : R := f (set_cell x k t).

Lemma set_cell_same {A} (x : nat -> A) k t : set_cell x k t k = t.
Proof. unfold set_cell. now rewrite Nat.eqb_refl. Qed.

Lemma set_cell_other {A} (x : nat -> A) k t i : i <> k -> set_cell x k t i = x i.
Proof. intros H. unfold set_cell. now destruct (Nat.eqb_spec i k). Qed.

Lemma set_cell_in_cube k x t : unit_cube k x -> 0 <= t <= 1 -> unit_cube (S k) (set_cell x k t).
Proof. intros Hx Ht i Hi. unfold set_cell. destruct (Nat.eqb_spec i k); [|apply Hx; lia]. exact Ht. Qed.

Lemma integral_S k f : integral (S k) f = RInt (fun t => integral k (slice f k t)) 0 1.
Proof. reflexivity. Qed.

(** * Facts that need no continuity *)

Lemma RInt_unit_ext (f g : R -> R) : (forall t, 0 <= t <= 1 -> f t = g t) -> RInt f 0 1 = RInt g 0 1.
Proof. intros H. apply RInt_ext. rewrite Rmin_left, Rmax_right by lra. intros. apply H. lra. Qed.

Lemma RInt_unit_const (c : R) : RInt (fun _ => c) 0 1 = c.
Proof. rewrite RInt_const. change ((1 - 0) * c = c). ring. Qed.

Lemma integral_ext d : forall f g,
  (forall x, unit_cube d x -> f x = g x) -> integral d f = integral d g.
Proof.
  induction d as [|k IH]; intros f g H; [apply H; intros i Hi; lia|].
  apply RInt_unit_ext. intros t Ht. apply IH. intros x Hx. now apply H, set_cell_in_cube.
Qed.

Lemma integral_const d c : integral d (fun _ => c) = c.
Proof. induction d as [|k IH]; [reflexivity|]. cbn [integral]. rewrite IH. apply RInt_unit_const. Qed.

Lemma squared_distance_0 d f g :
  (forall x, unit_cube d x -> f x = g x) -> squared_distance d f g = 0.
Proof.
  intros H. rewrite <- (integral_const d 0). apply integral_ext. intros x Hx. rewrite (H x Hx). ring.
Qed.
