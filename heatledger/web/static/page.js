// What the shared scripts ask of the page that uses them. Each page replaces what it needs to.

export const page = {
  // The past entry that it shows, and the version of the campaign that it was drawn at.
  moment: () => "",
  seen: () => "",
  // After an entry of its own, and after a refusal.
  goTo() {},
  refresh() {},
  // A button that only this page has.
  press() {},
  editLine() {},
  opened() {},
  // Whether a form puts the caret in this control.
  startsAt: () => true,
};
