// The page's entry point. Each module wires up its own part of index.html, and
// draws it from the state in store.js.
import { setUpAccount } from "./account.js";
import { setUpChat } from "./chat.js";
import { setUpChoices } from "./choices.js";
import { setUpControls } from "./controls.js";
import { setUpErrors } from "./errors.js";
import { setUpHome } from "./home.js";
import { setUpHost } from "./host.js";
import { setUpInvite } from "./invite.js";
import { setUpLobby } from "./lobby.js";
import { setUpMatch } from "./match.js";
import { setUpNetwork } from "./network.js";
import { setUpPopups } from "./popups.js";
import { setUpProfile } from "./profile.js";
import { startProgram } from "./program.js";
import { setUpReplay } from "./replay.js";
import { setUpResults } from "./results.js";
import { refreshView, setUpRoom } from "./room.js";
import { setUpScreens } from "./screens.js";
import { setUpSeats } from "./seats.js";
import { status } from "./store.js";
import { setUpTable } from "./table.js";
import { setUpTouch } from "./touch.js";

window.hindsight = { status };
startProgram(refreshView);

setUpScreens();
setUpPopups();
setUpProfile();
setUpSeats();
setUpHome();
setUpAccount();
setUpErrors();
setUpLobby();
setUpInvite();
setUpChoices();
setUpTable();
setUpChat();
setUpControls();
setUpMatch();
setUpTouch();
setUpNetwork();
setUpResults();
setUpReplay();
setUpHost();
setUpRoom();
