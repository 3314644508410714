import { type JSX, render } from "preact";
import { CheckView } from "./check/CheckView";
import { restoreFiles } from "./check/log";
import { DieView } from "./die/DieView";
import { Help, isHelpOpen } from "./help/Help";
import { Library } from "./library/Library";
import { keepFocusNearby } from "./parts/focus";
import { Header } from "./parts/Header";
import { Notices } from "./parts/Notices";
import { Toasts } from "./parts/Toasts";
import { ProgramView } from "./program/ProgramView";
import { followAddress, followOtherTabs, state } from "./state/state";
import { migrate } from "./state/version-1";
import "./style/theme.css";
import "./style/layout.css";
import "./style/header.css";
import "./style/controls.css";
import "./style/editor.css";
import "./style/results.css";
import "./style/dice.css";
import "./style/strategy.css";
import "./style/check.css";
import "./style/library.css";
import "./style/help.css";

function App(): JSX.Element {
  return (
    <>
      <Header />
      <main class={isHelpOpen.value ? "has-help" : undefined}>
        <Notices />
        <View />
        {isHelpOpen.value && <Help />}
        <Library />
      </main>
      <footer>
        Astragal works in your browser. Nothing that you type or drop here is sent anywhere.{" "}
        <a href="licences.txt">Licences</a>
      </footer>
      <Toasts />
    </>
  );
}

/** Each view gives two sections: what goes in, and what comes out. */
function View(): JSX.Element {
  const { view } = state.value;
  if (view === "die") return <DieView />;
  if (view === "check") return <CheckView />;
  return <ProgramView />;
}

migrate();
void restoreFiles();
followAddress();
followOtherTabs();
keepFocusNearby();
render(<App />, document.body);
