(** The theorem behind every exported file, and the tactic that runs its four computations. *)

From Coq Require Import Reals ZArith QArith List Lia Lra.
From PCNN Require Import Model.
From PCNN.certificate Require Import Weights Rationals Curve Expressions Search.
From PCNN.certificate Require Export Pieces Formulas.
Open Scope R_scope.

Record task := Task {
  width : nat; size : nat; all_layers : list rational_layer; readout_weights : list Q;
  along : list Q; box_lower : list Q; box_upper : list Q; allowed : Q; target : formula;
  expected : hints; precisions : list BinNums.positive
}.

Definition pieces_of (k : task) : option (list piece) :=
  pieces (width k) (all_layers k) (readout_weights k) (along k) (box_lower k) (box_upper k)
         (expected k).

(* Only the virtual machine should ever run it. *)
Strategy opaque [pieces_of].

Definition is_periodic (k : task) : bool :=
  ((length (along k) =? width k)%nat && forallb (in_class (width k) (size k)) (all_layers k))%bool.

Definition is_defined (k : task) : bool :=
  let range := whole_range (along k) (box_lower k) (box_upper k) in
  forallb (fun c => stays_met c (precisions k) range) (conditions (target k)).

Definition is_found (found : option (list piece)) : bool := if found then true else false.

Definition listed (found : option (list piece)) := match found with Some ps => ps | None => nil end.

Definition fits (k : task) (p : piece) : bool :=
  let line := Bin Add (Bin Mul (Num (slope (graph p))) Var) (Num (offset (graph p))) in
  if qle (fst (domain p)) (snd (domain p)) then
    stays_small (Sub line (expr_of (target k))) (qsub (BigQ.of_Q (allowed k)) (slack p))
                (precisions k) (domain p)
  else true.

(** Unlike [forallb] this stops at the first failure. *)
Fixpoint all_fit (k : task) (ps : list piece) : bool :=
  match ps with nil => true | p :: rest => if fits k p then all_fit k rest else false end.

Lemma all_fit_forallb k ps : all_fit k ps = forallb (fits k) ps.
Proof. induction ps as [|p rest IH]; cbn [all_fit forallb]; [|rewrite IH]; reflexivity. Qed.

Lemma all_fit_in_parts n k ps :
  all_fit k (firstn n ps) = true -> all_fit k (skipn n ps) = true -> all_fit k ps = true.
Proof.
  rewrite <- (firstn_skipn n ps) at 3. rewrite !all_fit_forallb, forallb_app. now intros -> ->.
Qed.

Definition conclusion (k : task) : Prop :=
  let d := width k in let net := network_of (all_layers k) (readout_weights k) in
  periodic_cnn d (size k) net /\
  forall x, box d (vector_of (box_lower k)) (vector_of (box_upper k)) x ->
    let t := dot d (vector_of (along k)) x in
    all_hold (needs (target k) t) /\ Rabs (output d net x - value (target k) t) <= Q2R (allowed k).

Theorem checker_sound k found : found = pieces_of k ->
  is_periodic k = true -> is_defined k = true -> is_found found = true ->
  all_fit k (listed found) = true -> conclusion k.
Proof.
  intros E [size%Nat.eqb_eq periodic]%andb_prop defined. destruct found as [ps|]; [|discriminate].
  intros _ fit. split; [now apply in_class_sound|]. intros x in_box t.
  destruct (formula_sound (target k) t) as [domain_holds <-].
  { apply Forall_forall. intros c Hc. unfold is_defined in defined.
    rewrite forallb_forall in defined.
    exact (stays_met_sound _ _ _ _ (in_whole_range _ _ _ _ x in_box size) (defined c Hc)). }
  split; [exact domain_holds|].
  destruct (pieces_sound _ _ _ _ _ _ x in_box size _ _ (eq_sym E)) as (p & Hp & within & close).
  rewrite all_fit_forallb, forallb_forall in fit. specialize (fit p Hp). unfold fits in fit.
  fold t in within, close.
  destruct (qle_spec (fst (domain p)) (snd (domain p))); [|destruct within; lra].
  apply (stays_small_sound _ _ _ _ t within) in fit. revert fit. evaluate.
  unfold on in close. rewrite !Rabs_bounds in *. lra.
Qed.

(** * The tactic

    The kernel runs each computation once, as a lemma of its own. A line of progress comes first. *)

Ltac computes := abstract (vm_cast_no_check (eq_refl true)).

Ltac fit_in_parts length parts :=
  idtac "bounding the error";
  lazymatch parts with
  | S (S ?rest) =>
      apply (all_fit_in_parts length); [computes | fit_in_parts length (S rest)]
  | _ => computes
  end.

(** [found] is a constant for [pieces_of k], whose value the virtual machine keeps. *)
Ltac certify k found parts :=
  refine (checker_sound k found eq_refl _ _ _ _);
  [ idtac "reading the layers";
    computes || fail 0 "the network is not a periodic CNN of this width and filter size"
  | idtac "checking the domain";
    computes || fail 0 "the profile is not shown to be defined on the whole box"
  | idtac "following the layers";
    computes || fail 0 "the first layers are not shown to leave one live cell"
  | fit_in_parts constr:(S (length (listed found) / parts)) parts
    || fail 0 "the error is not shown to stay within the bound" ].
