(** Against Remark 3.2.8: a network computes a function that varies in two directions, and in no
    fewer. Its first two filters multiply to 1 modulo z^4 - 1, so that no tap has to be 0. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model BoundaryClaims Witnesses Sums Continuity LinearAlgebra Tent.
Import ListNotations.
Open Scope R_scope.

Definition two_creases (x : vector) : R := Rabs (x 0%nat - 1/2) + Rabs (x 2%nat - 1/2) - 1.

Lemma two_directions_network_strict : strict_cnn 4 2 two_directions_network.
Proof. check_class. Qed.

Lemma two_directions_network_output x :
  unit_cube 4 x -> output 4 two_directions_network x = two_creases x.
Proof.
  intros Hx. pose proof (Hx 0%nat ltac:(lia)). pose proof (Hx 1%nat ltac:(lia)).
  pose proof (Hx 2%nat ltac:(lia)). pose proof (Hx 3%nat ltac:(lia)). cbv beta in *.
  unfold two_directions_network.
  layer_gives [2 * x 0%nat + 2 * x 3%nat + x 2%nat; 2 * x 1%nat + 2 * x 0%nat + x 3%nat;
               2 * x 2%nat + 2 * x 1%nat + x 0%nat; 2 * x 3%nat + 2 * x 2%nat + x 1%nat].
  layer_gives [x 0%nat; 0; x 2%nat; 0].
  layer_gives [x 0%nat + x 2%nat; relu (x 0%nat - 1/2); x 0%nat + x 2%nat; relu (x 2%nat - 1/2)].
  compute_cells. pose proof (relu_cases (x 0%nat - 1/2)). pose proof (relu_cases (x 2%nat - 1/2)).
  split_Rabs; lra.
Qed.

Lemma two_creases_continuous : continuous_in 4 two_creases.
Proof.
  apply continuous_in_minus, continuous_in_const.
  apply continuous_in_plus; apply (continuous_in_apply 4 Rabs _ Rcontinuity_abs);
    apply continuous_in_minus, continuous_in_const; apply continuous_in_coordinate; lia.
Qed.

Lemma two_creases_vary_in_2 : varies_in 2 4 two_creases.
Proof.
  exists (fun j => unit_vector (2 * j)). intros x y H.
  pose proof (H 0%nat ltac:(lia)) as E0. pose proof (H 1%nat ltac:(lia)) as E2.
  rewrite !dot_unit in E0, E2 by lia. cbn in E0, E2. unfold two_creases. now rewrite E0, E2.
Qed.

(** The only minimum in the plane of x_1 and x_3 is a point, so no line there is a level line. *)
Lemma two_creases_not_in_1 : ~ varies_in 1 4 two_creases.
Proof.
  intros (A & HA).
  destruct (kernel_vector 1 (fun _ j => A O (2 * j)%nat)) as (v & (j & Hj & Hvj) & Hv).
  specialize (Hv O Nat.lt_0_1).
  assert (E : two_creases (cells [1/2 + v 0%nat; 0; 1/2 + v 1%nat])
            = two_creases (cells [1/2; 0; 1/2])).
  { apply HA. intros i ->%Nat.lt_1_r. cbn in *. lra. }
  unfold two_creases in E. cbn in E. destruct j as [|[|j]]; [split_Rabs; lra.. | lia].
Qed.
