"""Every public Python name of an earlier release that has since moved or been renamed.

An entry begins with a module's name, and continues on indented lines. It can have these parts:

-> new.module           where the module's names are now, or `-` for a package that was dissolved
+submodule              a module of this package that has moved with it, and is otherwise unchanged
old=new                 a name's successor: a name in that module, or `module:name`, or `adapter(module:name)`
one,two=module:*        several names whose successors differ only in that name, which `*` stands for
Class.old=new           a method or attribute, listed under the present module and name of its class
function(old)=new       an argument. With no function, it applies to every function in the module or package

A module that begins with a dot is in this package.
"""

import re

_TABLE = """
accounts.api.addresses -> accounts.api.views
accounts.api.blocks -> accounts.api.views
accounts.api.endpoints -> accounts.api.notifications
    AddedEndpoint,Endpoint=.adapters:serializer(accounts.api.notifications:*Json)
accounts.api.inputs MAX_QUIET=accounts.profiles:* MAX_EMAIL_LENGTH=accounts.addresses:*
accounts.api.notifications Notification=.adapters:serializer(accounts.api.notifications:NotificationJson)
accounts.api.outputs
    Account,AccountWithToken,Bounce,Device,IssuedToken,Ticket,Vacation=.adapters:serializer(accounts.api.outputs:*Json)
    PublicUser=.adapters:serializer(accounts.users:PublicUserJson)
accounts.api.throttling Writes=WriteThrottle
accounts.audience -> accounts.notifications WAYS=CHANNEL_GROUPS recipient=check_recipient
accounts.letters -> accounts.links compose=compose_email
accounts.models.block -> accounts.models.user
accounts.models.idempotency -> accounts.models.access
accounts.models.link -> accounts.models.access
accounts.models.rate -> accounts.models.access
accounts.models.token -> accounts.models.access
accounts.models.user User.is_shut_out=is_banned_or_suspended UserManager.keep=lock_if_active
accounts.pages page=.words:page
accounts.rates -> accounts.rate_limits forgive=reset spend=count_request
accounts.selectors -> accounts.users named=find_user user_named=get_user_or_404 user_view=user_json
accounts.services -> -
accounts.services.addresses -> accounts.links ask_again=resend_verification ask_to_verify=send_verification
    link_holder=user_of_link void_links=revoke_links
accounts.services.blocks -> accounts.blocks estranged=blocked_either_way pairs_with=blocked_pairs
accounts.services.endpoints -> accounts.endpoints
accounts.services.preferences -> accounts.notifications choose=change_preferences
accounts.services.profiles -> accounts.profiles
accounts.services.tokens -> accounts.tokens guessing=limit_password_attempts still_good=require_valid_token
accounts.services.vacations -> accounts.vacations
accounts.tasks forget_keys=delete_expired_rows
games.admin.base Act=AdminAction Desk=ReadOnlyAdmin ReadOnlyAdmin.act_view=action_view ReadOnlyAdmin.acts=page_actions
    as_cell=perudo_api.common.csv_files:*
games.admin.front -> games.admin.front_page DAYS=games.moderation.activity:DAYS
games.admin.front_page DAYS=games.moderation.activity:*
games.admin.games GameDesk=GameAdmin OutboxDesk=NotificationAdmin shown_notifications=games.moderation.activity:*
games.admin.players AuditDesk=games.admin.audit:AuditEntryAdmin PlayerDesk=PlayerAdmin SanctionDesk=SanctionAdmin
    seen_today,serial_stallers=games.moderation.activity:*
games.admin.reports QueueDesk=ReportQueueAdmin ReportDesk=ReportAdmin SignalDesk=PairEvidenceAdmin
games.admin.signing_in -> games.admin.site second_factor=games.admin.second_factor:second_factor
games.api.base WatchableView=PublicReadView follower=stream_owner
games.api.clocks -> games.api.play
games.api.feeds Progress,progress_of,versions=games.api.progress:*
    ANY_FRAME,GamesFrameJson,InboxFrameJson,InvitationFrameJson,LeftFrameJson=games.api.frames:*
    OpenGameJson,ReadPositionFrameJson,YouFrameJson=games.api.frames:*
games.api.finding -> games.api.lobby BotsView,CancelView,RemoveView=games.api.games:*
games.api.history -> games.api.games
games.api.inputs Part=TurnFraction
games.api.invitations -> games.api.lobby
games.api.live -> games.api.play
games.api.me -> games.api.players
games.api.moderation Appeal,Report,Sanction=.adapters:serializer(games.api.moderation:*Json)
games.api.options -> games.api.lobby
games.api.shapes -> -
games.api.shapes.events -> - ChatMessage=.adapters:serializer(games.play.chat:ChatFrameJson)
    Frame=.adapters:serializer(games.api.frames:ANY_FRAME) event=.adapters:field(games.play.events:ANY_EVENT)
    roll_off=.adapters:roll_off
games.api.shapes.game -> - AppliedMove,QueuedMove=.adapters:serializer(games.api.moves:*Json)
    Bid,EndedRound,Fairness,Game,GameSettings,Legal,Pause,Player=.adapters:serializer(games.play.responses:*Json)
    Redeal,Round,Span,StandingBid,You=.adapters:serializer(games.play.responses:*Json)
    Clock=.adapters:serializer(games.play.responses:CLOCK) GamePage=games.api.base:GAME_PAGE
    Invitation,SentInvitation=.adapters:serializer(games.lobby.invitations:*Json)
    MoveState,Receipt=.adapters:serializer(games.play.moves:*Json) hands=.adapters:hands
games.api.shapes.history -> - ClockStop,ClockedTurn=.adapters:serializer(games.clocks.history:*Json)
    Record,RecordedMove,RecordedRound,ReviewedMove,ReviewedRound=.adapters:serializer(games.play.records:*Json)
games.api.shapes.moves -> - BidAction,CallAction=.adapters:serializer(games.play.responses:*Json)
    Condition,Order,Orders=.adapters:serializer(games.play.orders:*Json)
    MoveRequest=.adapters:serializer(games.api.inputs:MOVE_REQUEST)
    NewOrders=.adapters:serializer(games.api.inputs:NewOrdersJson)
    ResolvedRules=.adapters:serializer(games.play.responses:RULES)
    RuleChoices=.adapters:serializer(games.api.inputs:RULE_CHOICES)
    Shape,action,face,number,numbers,one_of,quantity,shape=.adapters:*
games.api.shapes.players -> - Export=.adapters:serializer(games.api.players:ExportJson)
    Matchmaking,Search=.adapters:serializer(games.lobby.matchmaking:*Json)
    Options,Range,RuleOption=.adapters:serializer(games.api.lobby:*Json)
    PastGame,Profile=.adapters:serializer(games.players.profiles:*Json)
games.collusion -> -
games.collusion.evidence -> games.moderation.collusion
games.collusion.series -> scripts.collusion_simulation
games.collusion.simulation -> scripts.collusion_simulation
games.inbound -> games.mail.inbound +receive +smtp +webhook
games.inbound.answering -> games.mail.inbound.handle handle=handle_reply MAX_ANSWERS=games.mail.inbound.answering:*
games.inbound.obeying -> games.mail.actions.outcome obey=.words:obey
games.letters -> games.mail.compose +answers
games.letters.frame -> games.mail.compose.base alert,letter,table_button,title,words=.words:*
    respect=hold_during_quiet_hours
games.letters.invitations -> games.mail.compose.invitations how_to_answer=.words:how_to_answer
games.letters.news -> games.mail.compose.turns
games.letters.notices -> games.mail.compose.moderation
games.letters.position -> games.mail.compose.position Telling=.words:Telling
games.letters.restored -> games.mail.compose.turns compose=compose_restored
games.models Pairing=PairEvidence Standing=PlayerStats Tally=PendingResult
games.models.invitation -> games.models.seat
games.models.moderation Pairing=PairEvidence
games.models.social -> games.models.event Search=games.models.seat:Search
games.models.standing -> games.models.stats Standing=PlayerStats Tally=PendingResult
games.moderation.authority -> games.moderation.permissions tell=notify_player
games.moderation.reports CLAIM_LASTS=CLAIM_DURATION IN_A_CASE=MAX_REPORTS_PER_CASE
games.moderation.staff -> games.moderation.permissions
games.notifications -> games.play.notifications news=.adapters:news
games.pages -> games.web.views delete=confirm_deletion
games.play.store LockedGame.emit=.adapters:emit LockedGame.watch=track
games.replies -> games.mail.parse +automatic +body +commands +decoding +grammar +markup +message +mime +quotes
    +sentences +signatures
games.replies.bounces -> games.mail.parse.automatic
games.replies.courtesy -> perudo_api.compat.replies
games.replies.doubts -> perudo_api.compat.replies
games.replies.headers -> games.mail.parse.mime
games.replies.moves -> games.mail.parse.moves read_faint_move=read_loose_move
games.replies.numbers -> games.mail.parse.moves
games.replies.orders -> games.mail.parse.orders
games.replies.requests -> games.mail.parse.requests
games.selectors -> -
games.selectors.chat -> games.play.chat message_view=message_json
games.selectors.clock_story -> games.clocks.history clock_story=clock_history
games.selectors.events -> games.play.history
games.selectors.export -> games.players.export play_of=export_games
games.selectors.games -> games.lobby.listing Progress,progress_of,versions=games.api.progress:*
    game_state=games.play.reading:load_visible_state visible_game=games.play.reading:get_visible_game
games.selectors.history -> games.play.records
games.selectors.invitations -> games.lobby.invitations CODE_LENGTH,no_such_invitation=games.lobby.seats:*
    held_for=games.lobby.seats:pending_invitations invitation_view=invitation_json sent_view=sent_invitation_json
games.selectors.players -> games.players.profiles profile_view=profile_json profile_view(standing)=stats
    search_view=games.lobby.matchmaking:search_json standing_of=games.models.stats:stats_of
games.selectors.private -> games.play.moves orders_view=games.play.orders:orders_json receipt_view=receipt_json
games.selectors.restores -> games.play.moves
games.selectors.schedule -> games.play.turns
games.selectors.state -> games.play.state
games.selectors.tags -> games.play.etags stored_tag=query_etag tag_of=etag_of
games.selectors.uptime -> games.play.outages LONGEST_SILENCE=MAX_HEARTBEAT_GAP
games.selectors.views -> games.play.presenters Json=perudo_api.common.json_types:Json bid_view=bid_json
    ended_round_view=ended_round_json fairness_view=fairness_json game_view=game_json settings_view=settings_json
    you_view=you_json
games.services -> - (table)=locked
games.services.arranging -> games.lobby.host_tools
games.services.bots -> games.play.bot_moves
games.services.chat -> games.play.chat say=post_message
games.services.clocks -> games.clocks.timeouts
games.services.departures -> games.players.deletion ask_to_delete=request_deletion
    finish_departures=finish_pending_deletions
games.services.exclusions -> games.clocks.sweep follow_exclusions=apply_bans_and_suspensions
games.services.flow -> games.play.apply follow_up=apply_automatic_moves make_move=apply_move resume=resume_game
    welcome_back=end_substitution
games.services.guards -> games.play.guards require_voice=require_not_muted
games.services.heartbeats -> games.clocks.heartbeat beat=record_heartbeat
games.services.hosting -> games.clocks.late_players
games.services.invitations -> games.lobby.invitations hold_seat(rationed)=use_quota
games.services.lobby -> games.lobby.seats has_room=is_under_game_limit require_room=require_can_play unseat=remove_seat
games.services.matchmaking -> games.lobby.matchmaking
games.services.moves -> games.play.moves Played=MoveResult catch_up=games.play.locking:apply_queued_moves
    enqueue=queue_move play=submit_move
games.services.orders -> games.play.orders
games.services.pairings -> games.moderation.cheating count_pairings=update_pair_evidence count_pairings(standings)=stats
games.services.pauses -> games.play.pauses LONGEST_PAUSE=MAX_PAUSE USUAL_PAUSE=DEFAULT_PAUSE
games.services.pulse -> games.clocks.heartbeat Pulse=HeartbeatThread
games.services.referee -> games.play.apply apply=apply_one_move
games.services.rematches -> games.lobby.rematches
games.services.reply_addresses -> games.mail.reply_addresses
games.services.restoring -> games.restore
games.services.retention -> games.retention forget_old=delete_old_rows
games.services.schedules -> games.players.availability
games.services.standings -> games.players.ratings BATCH=games.play.results:BATCH compensate=reverse_rating_changes
    tally_due=games.play.results:process_pending_results
games.services.sweep -> games.clocks.sweep RETRY_BROKEN=games.clocks.failures:RETRY_BROKEN tend=process_due_game
games.services.table -> games.play.store Table=LockedGame open_table=games.play.locking:locked_game
games.services.turns -> games.play.turns BOT_COURTESY=BOT_DELAY call_bots=schedule_bots
games.tasks chores=run_periodic_jobs forget_old=delete_old_rows tally=process_pending_results tend=process_due_game
games.web.bundle -> games.web.views
games.web.urls -> games.web.views
perudo_api.celery_settings -> perudo_api.settings
perudo_api.cli.arena configure=configure_arena run=run_arena
perudo_api.cli.backup -> perudo_api.cli.site_data configure=configure_backup run=run_backup
perudo_api.cli.beat -> perudo_api.cli.serve configure=configure_beat run=run_beat
perudo_api.cli.demo -> perudo_api.cli.site_data configure=configure_demo run=run_demo
perudo_api.cli.doctor -> perudo_api.cli.site_data configure=configure_doctor run=run_doctor
perudo_api.cli.embedded.child Child.patience=stop_timeout Supervisor.revive=restart_exited
perudo_api.cli.manage -> perudo_api.cli.site_data configure=configure_manage run=run_manage
perudo_api.cli.play configure=configure_play run=run_play
perudo_api.cli.rekey -> perudo_api.cli.site_data configure=configure_rekey run=run_rekey
perudo_api.cli.replay configure=configure_replay run=run_replay
perudo_api.cli.restore -> perudo_api.cli.site_data configure=configure_restore run=run_restore
perudo_api.cli.smtp -> perudo_api.cli.serve configure=configure_smtp run=run_smtp
perudo_api.cli.terminal.api -> perudo_api.client.transport
perudo_api.cli.terminal.decoding -> perudo_api.client.decoding
perudo_api.cli.terminal.narrator Board.in_step=is_synced Narrator.prospects=turn_prompt Narrator.tell=describe
perudo_api.cli.terminal.session Screen.catch_up=wait_for_stream Screen.start_over=reset_after_restore
perudo_api.cli.terminal.sign_in TokenStore.forget=remove TokenStore.keep=save
perudo_api.client.transport Api.stranger=not_perudo_error
perudo_api.cli.up -> perudo_api.cli.serve configure=configure_up run=run_up
perudo_api.cli.web -> perudo_api.cli.serve configure=configure_web run=run_web
perudo_api.cli.worker -> perudo_api.cli.serve configure=configure_worker run=run_worker
perudo_api.common.api.answers -> perudo_api.common.api.views held_tags=request_etags link=absolute_url
perudo_api.common.api.errors respond=problem_response
perudo_api.common.api.middleware -> perudo_api.server.middleware
perudo_api.common.api.schema CODES=perudo_api.common.problems:CODES
    ProblemSerializer=.adapters:serializer(perudo_api.common.problems:ProblemJson)
perudo_api.common.data_folder DataFolder.holder=lock_holder DataFolder.keep_link=ensure_symlink
perudo_api.common.database.base is_direct=is_direct_connection is_direct(link)=connection
perudo_api.common.database.locks -> perudo_api.common.database.transactions UNLESS_FROZEN=SET_IDLE_TIMEOUT
    frozen_after=idle_timeout limit_on_any_transaction=default_idle_timeout_setting
perudo_api.common.database.statements Statements=.adapters:Statements
perudo_api.common.feeds signal=notify signal_after_commit=notify_after_commit
perudo_api.common.logs DiscreetFormatter=RedactingFormatter
perudo_api.common.outage -> perudo_api.common.database.transactions unless_the_database_is_down=skip_if_database_is_down
perudo_api.common.request_metrics -> perudo_api.server.metrics count=record_request
perudo_api.common.requests -> perudo_api.server.middleware observe=request_logging_middleware
perudo_api.common.snapshot -> perudo_api.common.database.transactions
perudo_api.common.times -> perudo_api.common.json_types stamp=format_time
perudo_api.common.wake -> perudo_api.common.tasks wake=send_task_on_commit
perudo_api.common.words -> perudo_api.common.languages Words,catalogue=.words:*
perudo_api.dashboard_settings -> perudo_api.settings.dashboard
perudo_api.environment -> perudo_api.common.environment
perudo_api.gateway -> perudo_api.server.gateway Answer=RawResponse
perudo_api.health -> perudo_api.server.health
perudo_api.https -> perudo_api.server.middleware Scheme=AssumeHttpsMiddleware
    settings_for=perudo_api.common.environment:https_settings
perudo_api.live -> -
perudo_api.live.following -> perudo_api.server.streams Following=OpenStreams MAX_OPEN_BY_ONE=MAX_OPEN_PER_OWNER
    signalled_by=perudo_api.server.listener:wait_for_signal
perudo_api.live.hub -> perudo_api.server.listener Hub=ChangeListener how_to_listen=listen_parameters
perudo_api.local -> perudo_api.cli.embedded +binaries +broker +installer
perudo_api.local.account -> perudo_api.cli.embedded.postgres_user hand_over=chown_to_postgres_user
perudo_api.local.celery_roles -> perudo_api.cli.embedded.celery_roles courier=outbox_worker
perudo_api.local.child -> perudo_api.cli.embedded.child end_leftovers=kill_orphans
perudo_api.local.database -> perudo_api.cli.embedded.postgres
perudo_api.local.download -> perudo_api.cli.embedded.binaries
perudo_api.local.errors -> perudo_api.common.data_folder
perudo_api.local.folder -> perudo_api.common.data_folder
perudo_api.local.migrate -> perudo_api.cli.embedded.migrate PATIENCE_SECONDS=WAIT_SECONDS
perudo_api.local.postgres -> perudo_api.cli.embedded.postgres answers=accepts_connections
perudo_api.local.roles -> perudo_api.cli.embedded.roles courier=outbox_worker
perudo_api.local.serving -> perudo_api.cli.embedded.child succeeds=run_to_completion
perudo_api.local.supervisor -> perudo_api.cli.embedded.child
perudo_api.mail_settings -> perudo_api.common.environment backend=mail_backend domain=mail_domain
perudo_api.operations -> perudo_api.cli.operations +backup +restore
perudo_api.operations.archive -> perudo_api.cli.operations.backup
perudo_api.operations.doctor -> perudo_api.cli.operations.doctor
perudo_api.operations.doctor.broker -> perudo_api.cli.operations.doctor.checks PATIENCE_SECONDS=QUEUE_WAIT_SECONDS
    check=check_broker
perudo_api.operations.doctor.configuration -> perudo_api.cli.operations.doctor.checks check=check_settings
perudo_api.operations.doctor.database -> perudo_api.cli.operations.doctor.checks check=check_database
    reach=check_connection
perudo_api.operations.doctor.examination -> perudo_api.cli.operations.doctor.checks examine=run_checks
perudo_api.operations.doctor.findings -> perudo_api.cli.operations.doctor fine=ok
perudo_api.operations.doctor.mail -> perudo_api.cli.operations.doctor.checks MAX_WAIT_SECONDS=MAX_MAIL_WAIT_SECONDS
    check=check_mail
perudo_api.operations.doctor.workers -> perudo_api.cli.operations.doctor.checks check=check_workers silence=downtime
perudo_api.operations.gauges -> perudo_api.server.metrics
perudo_api.operations.metrics -> perudo_api.server.health
perudo_api.operations.tables -> perudo_api.cli.operations.backup names=quote_names
    take_all_the_time_needed=disable_timeouts
perudo_api.operations.vitals -> perudo_api.server.health
perudo_api.outbox.channels -> -
perudo_api.outbox.channels.endpoints -> perudo_api.outbox.endpoints
perudo_api.outbox.channels.mail -> perudo_api.outbox.email send(letter)=email
perudo_api.outbox.delivery AFTER_A_SLOW_ENDPOINT=perudo_api.outbox.queues:SLOW_PERIOD_PER_SECOND PATIENCE=RETRY_PERIOD
    LEASE=perudo_api.outbox.queues:LEASE SLOW_SECONDS=perudo_api.outbox.queues:SLOW_SECONDS
perudo_api.outbox.folder_backend forget_before=delete_before
perudo_api.outbox.keys -> perudo_api.outbox.endpoints
perudo_api.outbox.layout -> perudo_api.outbox.email as_html(letter)=email as_text(letter)=email
perudo_api.outbox.mailboxes MOST_FROM_ONE=DAILY_QUOTA_PER_PAIR RATIONS=DAILY_QUOTAS forget_bounce=clear_bounce
    may_ask=within_sender_quota may_send=within_recipient_quota
perudo_api.outbox.messages Letter=Email
perudo_api.outbox.models Fate=DeliveryStatus
perudo_api.outbox.posting -> perudo_api.outbox.enqueue post=enqueue
perudo_api.outbox.tasks SENDERS_IN_A_LANE=perudo_api.outbox.queues:THREADS_PER_LANE
perudo_api.page_middleware -> perudo_api.server.middleware Messages=PageMessageMiddleware Sessions=PageSessionMiddleware
    Staff=PageAuthenticationMiddleware StaticFiles=PageStaticFilesMiddleware
perudo_api.pool -> perudo_api.server.thread_pool JAMMED_SECONDS=STALL_SECONDS Pool=ThreadPool
perudo_api.push -> perudo_api.outbox.push +fcm +guard +webhook +webpush
perudo_api.push.addresses -> perudo_api.outbox.push.guard
perudo_api.push.errors -> perudo_api.outbox.errors
perudo_api.push.reply -> perudo_api.outbox.push.client
perudo_api.push.service_account -> perudo_api.outbox.push.fcm
perudo_api.push.target -> perudo_api.outbox.push.guard
perudo_api.push.wire -> perudo_api.outbox.push.client
perudo_api.server.gateway Gateway.following=streams
perudo_api.server.listener ChangeListener.follow=subscribe
perudo_api.server.streams OpenStreams.goes_on=is_open OpenStreams.hub=listener
    wait_for_signal=perudo_api.server.listener:*
perudo_api.server.thread_pool ThreadPool.beat=run_heartbeat ThreadPool.watch=detect_stalls
perudo_api.terminal -> perudo_api.cli.terminal +console +narrator
perudo_api.terminal.account -> perudo_api.cli.terminal.sign_in
perudo_api.terminal.address -> perudo_api.client.transport
perudo_api.terminal.api -> perudo_api.client.transport
perudo_api.terminal.board -> perudo_api.cli.terminal.narrator
perudo_api.terminal.decoding -> perudo_api.client.decoding
perudo_api.terminal.errors -> perudo_api.client.transport Trouble=ClientError
perudo_api.terminal.keyring -> perudo_api.cli.terminal.sign_in Keyring=TokenStore
perudo_api.terminal.lobby -> perudo_api.cli.play USUAL_BOTS=DEFAULT_BOTS
perudo_api.terminal.menu -> perudo_api.cli.play
perudo_api.terminal.moves -> perudo_api.cli.terminal.session
perudo_api.terminal.screen -> perudo_api.cli.terminal.session CATCH_UP_SECONDS=STREAM_WAIT_SECONDS
perudo_api.terminal.stream -> perudo_api.client.transport SILENCE_SECONDS=READ_TIMEOUT_SECONDS
perudo_api.terminal.table -> perudo_api.cli.terminal.session Table=GameSession
perudo_api.terminal.wording -> perudo_api.cli.terminal.narrator bid=format_bid choices=format_choices dice=format_dice
    moment=format_moment
"""

# By `module`, `module:name`, `module:Class.attribute`, `module:function(argument)` or `module(argument)`.
RENAMED: dict[str, str] = {}
for _module, *_parts in map(str.split, re.split(r"\n(?=\S)", _TABLE.strip())):
    if _parts[0] == "->":
        RENAMED[_module], _parts = _parts[1].strip("-"), _parts[2:]
    for _names, _, _new in (part.partition("=") for part in _parts):
        if _names[0] == "+":
            RENAMED[f"{_module}.{_names[1:]}"] = f"{RENAMED[_module]}.{_names[1:]}"
            continue
        for _old in _names.split(","):
            _successor = re.sub(r"^[.]", "perudo_api.compat.", _new.replace("*", _old))
            RENAMED[_module + ":" * (_old[0] != "(") + _old] = _successor
